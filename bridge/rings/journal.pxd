# What the loop tells the other processes: every event, its health with every verdict, and now and
# then the core's state.
from libc.stdint cimport int16_t, int32_t, uint8_t

from bridge.rings.ring cimport Ring
from bridge.wire.layouts cimport Health
from tripcore.body cimport Body
from tripcore.controller.events cimport Event
from tripcore.gait.forecast cimport Forecast
from tripcore.terrain.columns cimport MAP_SIDE, Columns

cdef struct HealthRecord:
    double now                  # of the verdict's event
    double latency              # s from waking for a sample to having sent; < 0 at a deadline
    Health health

cdef struct SnapshotRecord:     # in the ground frame
    double now
    double travel[2]
    Body body
    Forecast forecast
    int32_t first[2]
    int16_t top_mm[MAP_SIDE * MAP_SIDE]
    uint8_t state[MAP_SIDE * MAP_SIDE]


cdef class JournalRing(Ring):
    # The bytes in use of an event, just after the core applied it.
    cdef void push(self, const Event* event) noexcept nogil


cdef class HealthRing(Ring):
    cdef void push(self, double now, double latency, const Health* health) noexcept nogil


cdef class SnapshotRing(Ring):
    cdef void push(self, double now, const Forecast* forecast, const Body* body,
                   const double* travel, const Columns* columns) noexcept nogil
