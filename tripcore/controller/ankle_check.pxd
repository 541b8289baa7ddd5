# Tells ankles that rest from ankles that are held at their last value.
#
# Repeating exactly is not enough to tell: encoders repeat at rest, and some trackers pin a planted
# foot. But a foot comes to rest slowly, and a measured one never repeats at all.
from libc.stdint cimport uint32_t

from tripcore.body cimport Body

cdef struct Motion:             # of one ankle, as of its last change
    double at                   # s, sender's time
    double step                 # m, of that change
    double speed                # m/s of it, and
    double level_speed          # its horizontal part
    double peak                 # of the speed since the ankle last rested, fading
    double other_path           # m that the other ankle has gone since
    bint frozen

cdef struct Stillness:          # since an ankle last left a few millimetres
    double since                # s
    double ankles[2][3]         # where both were then
    bint on_belt                # one was running then
    bint frozen


cdef class AnkleCheck:
    cdef Body previous, earlier
    cdef Motion motions[2]
    cdef Stillness stills[2]
    cdef double resolution      # m, the smallest change so far
    cdef bint at_rest           # if both ankles repeated now, they would have come to rest
    cdef double frozen_at       # s, sender's time, when an ankle was last frozen

    # Both take samples in the feed's frame. One that `is_held` is not to be observed.
    cdef bint is_held(self, const Body* feed) noexcept nogil
    # Returns FEED_FROZEN, if one ankle is held while the other or the belt goes on, or 0. `noise`
    # is the feed's standard deviation.
    cdef uint32_t observe(self, const Body* feed, double belt_speed, double noise) noexcept nogil
    cdef bint sticks_on_belt(self, int foot, const Body* feed, double belt_speed,
                             double noise) noexcept nogil
