# The loop's sockets. An inlet hears one host, and counts what it refuses; an outlet tells one.
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from bridge.platform.system cimport sockaddr_in
from bridge.wire.decoder cimport Decoder
from bridge.wire.outcomes cimport OUTCOME_COUNT
from tripcore.controller.events cimport Event

cdef enum:                      # what `read` returns, beside the decoder's outcomes
    EMPTY = -1
    STRANGER = -2

cdef enum:
    LARGEST_DATAGRAM = 65536


cdef class Inlet:
    cdef readonly object socket
    cdef size_t descriptor
    cdef uint32_t peer, last_stranger       # network byte order
    cdef Decoder decoder
    cdef readonly uint64_t strangers        # datagrams from other hosts
    cdef readonly uint64_t outcomes[OUTCOME_COUNT]
    cdef readonly Py_ssize_t lengths[OUTCOME_COUNT]     # of the last datagram with each outcome
    cdef sockaddr_in sender
    cdef Py_ssize_t length
    cdef uint8_t datagram[LARGEST_DATAGRAM]

    # Receive and decode one datagram, which stays in `datagram` until the next.
    cdef int read(self, Event* out) noexcept nogil


cdef class Outlet:
    cdef readonly object socket
    cdef readonly object address
    cdef size_t descriptor
    cdef sockaddr_in target
    cdef readonly uint64_t failures

    cdef void send(self, const uint8_t* data, size_t length) noexcept nogil
