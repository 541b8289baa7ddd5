# One native datagram, with no memory of others: checked, and turned into the core's records.
# Each function returns an outcome.
from libc.stdint cimport uint8_t

from bridge.wire.layouts cimport (
    CommandMessage, FeetMessage, LandingsMessage, MarkersMessage, Message, PlanMessage,
)
from tripcore.body cimport Body, Markers
from tripcore.controller.events cimport Command
from tripcore.gait.forecast cimport Forecast
from tripcore.stepping.plan cimport Plan

# Either byte order. Checks the kind, length and version, and that the values are finite and sane.
cdef int read_message(const uint8_t* data, size_t length, Message* out) noexcept nogil

cdef int read_feet(const FeetMessage* message, Body* out) noexcept nogil
cdef int read_markers(const MarkersMessage* message, Markers* out) noexcept nogil
cdef int read_command(const CommandMessage* message, Command* out) noexcept nogil
cdef int read_plan(const PlanMessage* message, Plan* out) noexcept nogil
# Swings with only `foot`, `under_way` and `landing`, and no path point ahead.
cdef int read_landings(const LandingsMessage* message, Forecast* out) noexcept nogil

# Scales a quaternion to unit length. False if it was too far from that to be a rotation.
cdef bint normalise(double* quaternion) noexcept nogil
