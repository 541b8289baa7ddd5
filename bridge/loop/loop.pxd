# What both computers' loops share: wait, drain the sockets, and feed the core.
#
# `run` holds no GIL and allocates nothing. Other threads only read counters and call `stop`.
# A turn is given its time, so tests drive it with a clock of their own.
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from bridge.loop.clock cimport SenderClock
from bridge.loop.durations cimport Durations
from bridge.loop.ports cimport Inlet, Outlet
from bridge.loop.senders cimport Senders
from bridge.wire.encoder cimport Encoder
from bridge.wire.layouts cimport MAX_MESSAGE_BYTES
from tripcore.controller.core cimport Core
from tripcore.controller.events cimport Event


cdef class Loop:
    cdef Core core
    cdef readonly Inlet inlet           # the peer's
    cdef readonly Inlet adapters        # for the children on this computer, or None
    cdef readonly Outlet outlet
    cdef Encoder encoder
    cdef readonly SenderClock feed_clock
    cdef SenderClock marker_clock
    cdef Senders senders
    cdef Event event
    cdef uint8_t message[MAX_MESSAGE_BYTES]
    cdef uint64_t stopping
    cdef bint live                      # turns are on the host's clock, not on a test's
    cdef double woke                    # the host's real time as this turn began

    cdef readonly uint64_t turns, samples, sightings, forecasts, rejected  # sightings: of markers
    cdef readonly uint32_t body_has     # of the newest sample
    cdef readonly uint32_t reasons      # of the newest decision
    cdef readonly uint32_t reasons_seen
    cdef readonly Durations answer_times    # from waking to having sent
    cdef int rejection                  # the last outcome that was a fault
    cdef double sample_at, malformed_at, stranger_at

    # Each loop's own: when to wake if nothing arrives, and what to do on waking.
    cdef double deadline(self) noexcept nogil
    cdef void turn(self, double now) noexcept nogil
    # Called for each sound datagram, once the core has had what was in it.
    cdef void heard(self, Inlet inlet, int outcome, double now) noexcept nogil

    # Take what waits, up to a bound. Returns whether there was a sample.
    cdef bint drain(self, Inlet inlet, double now) noexcept nogil
    cdef void stamp(self, double sender_time, double now) noexcept nogil
    # Give `event` to the core.
    cdef void apply(self, const uint16_t* pixels) noexcept nogil
    # Leave a verdict in `event`, given the faults that the caller knows of.
    cdef void decide(self, double now, uint32_t reasons) noexcept nogil
    cdef void learn(self, double now) noexcept nogil
