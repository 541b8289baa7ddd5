# The last three seconds or more of the feed, readable at any time between its samples. Everything
# else in gait reads the feed through this, so the feed's rate and its lost samples matter little.
from libc.stdint cimport int64_t, uint32_t

from tripcore.body cimport Body

cdef enum:
    KEPT = 1024                 # samples; a power of two

cdef struct Posture:            # ground frame, m; nothing but doubles, to be blended as a row
    double ankle[2][3]
    double axis[2][3]           # along each foot: its x axis or, failing that, from ankle to toe
    double toe_height[2]
    double pelvis[3]
    double facing[3]            # the pelvis's x axis


cdef class History:
    cdef int64_t count          # samples since the restart
    cdef double first, now      # s, times of the first sample and of the newest
    cdef uint32_t has           # Body.has of the newest sample
    cdef double has_since       # s, when that last changed
    cdef double times[KEPT]
    cdef Posture postures[KEPT]

    # Returns false for a sample that follows the last too closely to add anything.
    cdef bint add(self, const Body* body) noexcept nogil
    cdef const Posture* newest(self) noexcept nogil
    # A time outside what is kept gives the nearest sample. There must be one.
    cdef void at(self, double time, Posture* out) noexcept nogil
