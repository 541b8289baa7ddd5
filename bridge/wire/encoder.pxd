# Native messages out. Each kind has its own sequence, from 1. No method allocates.
from libc.stdint cimport uint8_t

from bridge.wire.layouts cimport Health, Message
from bridge.wire.prediction cimport Parts
from tripcore.body cimport Body
from tripcore.controller.events cimport Verdict
from tripcore.gait.forecast cimport Forecast


cdef class Encoder:
    cdef bint big_endian
    cdef double verdicts, samples, predictions      # sent so far
    cdef Body body                                  # what `start_split` was given
    cdef double forecast_time
    cdef Parts parts
    cdef int part_count

    # These write one datagram to `out`, which holds MAX_MESSAGE_BYTES, and return its length.
    cdef size_t verdict(self, const Verdict* verdict, const Health* health,
                        uint8_t* out) noexcept nogil
    # It has the sequence of the last verdict, which it belongs to.
    cdef size_t ground(self, const Verdict* verdict, uint8_t* out) noexcept nogil
    cdef size_t feet(self, const Body* body, uint8_t* out) noexcept nogil

    # What the Xsens computer sends for one sample: `start_split` returns a count, and `split` then
    # writes datagram 0, 1, ... of it. The prediction's parts go first, so that the feet, which are
    # answered at once, find it whole. Then the parts go again: of 12, one is often lost.
    cdef int start_split(self, const Body* body, const Forecast* forecast) noexcept nogil
    cdef size_t split(self, int index, uint8_t* out) noexcept nogil

    cdef size_t write(self, Message* message, int kind, double sequence, double time, size_t length,
                      uint8_t* out) noexcept nogil
