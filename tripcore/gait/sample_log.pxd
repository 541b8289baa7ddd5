# The latest samples of walking, each with the profile that it was taken under: what profiles keep.
from libc.stdint cimport int64_t

from tripcore.body cimport Body

cdef struct Logged:             # layouts.LOGGED
    Body body
    int profile
    unsigned char assisted[2]


cdef class SampleLog:
    cdef object memory
    cdef Logged* ring
    cdef int64_t count, at_last_pause
    cdef int64_t[::1] starts    # for each profile, the first sample that may be its own

    # Skips a sample that follows the last within 15 ms.
    cdef void add(self, const Body* body, int profile) noexcept nogil
    cdef void mark_assisted(self, int foot) noexcept nogil
    cdef void pause(self) noexcept nogil
    # The samples since the last pause were someone else's.
    cdef void disown(self) noexcept nogil
    cdef void forget(self, int profile) noexcept nogil
