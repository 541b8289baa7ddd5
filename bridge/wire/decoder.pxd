# Datagrams in, the core's events out. No method allocates or reads a clock.
#
#     if decoder.decode(data, length, &event) == DECODED:
#         ...apply the event
#     if decoder.take_forecast(&event):
#         ...apply that too
#
# Receive into 64 KiB: MVN with gloves sends over 2,000 bytes.
from libc.stdint cimport uint8_t

from bridge.wire.layouts cimport Message
from bridge.wire.mvn cimport MvnStream
from bridge.wire.order cimport StreamOrder
from bridge.wire.prediction cimport Assembly
from tripcore.controller.events cimport Command, Event, Verdict
from tripcore.gait.forecast cimport Forecast

cdef enum:
    COMMANDS_REMEMBERED = 8


cdef class Decoder:
    cdef double sender_time         # s on the sender's clock, of the BODY or MARKERS just decoded
    cdef bint heard_feet            # in the last datagram, even if they were too old to pass on

    cdef StreamOrder body_order, marker_order
    cdef MvnStream mvn
    cdef Assembly assembly
    cdef Forecast forecast          # the newest whole one
    cdef bint forecast_waiting
    cdef Command commands[COMMANDS_REMEMBERED]      # senders repeat them until acknowledged
    cdef bint accepted[COMMANDS_REMEMBERED]         # by the core
    cdef int next_command, last_heard               # places among them

    # Returns an outcome (outcomes.pxd). With DECODED, `out` has the kind and payload of a BODY,
    # MARKERS, COMMAND or PLAN. No sample is older than the last, unless the sender restarted.
    cdef int decode(self, const uint8_t* data, size_t length, Event* out) noexcept nogil
    # Gives each FORECAST once, never before the sample that it was made for. On a link that
    # reorders, it may be for a slightly older sample than the newest.
    cdef bint take_forecast(self, Event* out) noexcept nogil
    # Say what became of the COMMAND just decoded.
    cdef void note_outcome(self, bint accepted) noexcept nogil
    # Make a verdict answer the command that this sender sent last, be it a repeat. Otherwise one
    # that another command overtook within a slot would never be acknowledged.
    cdef void acknowledge(self, Verdict* verdict) noexcept nogil

    cdef int decode_feet(self, const Message* message, Event* out) noexcept nogil
    cdef int decode_markers(self, const Message* message, Event* out) noexcept nogil
    cdef int decode_command(self, const Message* message, Event* out) noexcept nogil
    cdef int admit_body(self, double sequence, Event* out) noexcept nogil
