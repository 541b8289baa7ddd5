# Notices one ankle held at its last value while the other goes on, as when a marker or a sensor is
# lost. Repeating exactly is not enough to tell: some trackers pin a planted foot.
from libc.stdint cimport uint32_t

from tripcore.body cimport Body

cdef struct Rest:               # since an ankle last moved
    double since                # s, sender's time
    double arrival_speed        # m/s of that last move
    double other_path           # m that the other ankle has gone meanwhile
    bint frozen


cdef class AnkleCheck:
    cdef Body previous
    cdef Rest rests[2]
    cdef double frozen_at       # s, sender's time, when an ankle was last frozen

    # Takes samples in the feed's frame, and the belt's speed. Returns FEED_FROZEN or 0.
    cdef uint32_t observe(self, const Body* feed, double belt_speed) noexcept nogil
