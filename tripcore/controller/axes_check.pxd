# Notices a feed whose samples are possible but whose frame is not ours: z is not up, or left and
# right are swapped. Both show only over a step or two.
from libc.stdint cimport uint32_t

from tripcore.body cimport Body


cdef class AxesCheck:
    cdef Body previous          # when a foot had last moved far enough
    cdef bint started
    cdef double level_at        # s, sender's time, when the ankles were last equal in z
    cdef double unlevel_way[2]  # m that each foot has gone since
    cdef double apart_z         # m between the ankles in the last sample, and
    cdef double sampled_at      # its time
    cdef double step_in_z       # m between the planted ankles, if they were level in y
    cdef double lying_until     # s until which the last sign of another up axis counts
    cdef double left_offset     # m that the left ankle runs to the left of the right, on average

    # Takes ground-frame samples. Returns FEED_AXES, FEET_SWAPPED or 0.
    cdef uint32_t observe(self, const Body* body) noexcept nogil
    cdef bint z_is_not_up(self, const Body* body) noexcept nogil
    cdef void restart(self) noexcept nogil
