"""One frozen ankle looks like a planted foot, and would also stop the estimated belt."""

from libc.math cimport INFINITY, fabs, sqrt

from tripcore.codes cimport FEED_FROZEN

cdef double PATIENCE = 0.07         # s; the next slot is then still within 100 ms
cdef double RUNNING_BELT = 0.25     # m/s
cdef double DEAD_STOP = 0.7         # m/s; a step of a feed rounded to 1 cm at 60 Hz is slower
cdef double IN_THE_AIR = 0.03       # m above the other ankle
cdef double LONGEST_SWING = 2.5     # m of path
cdef double RECOVERY = 1.0          # s for a planted foot to show the belt's speed again


cdef inline double distance(const double* a, const double* b) noexcept nogil:
    return sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)


cdef class AnkleCheck:
    def __cinit__(self):
        self.frozen_at = self.previous.time = -INFINITY

    cdef uint32_t observe(self, const Body* feed, double belt_speed) noexcept nogil:
        cdef double moved[2]
        cdef bint hangs
        cdef Rest* rest
        cdef int foot
        for foot in range(2):
            moved[foot] = distance(feed.ankle[foot], self.previous.ankle[foot])
        for foot in range(2):
            rest = &self.rests[foot]
            if moved[foot]:
                rest[0] = Rest(feed.time, moved[foot] / (feed.time - self.previous.time), 0, False)
                continue
            rest.other_path += moved[1 - foot]
            hangs = (rest.arrival_speed > DEAD_STOP
                     and feed.ankle[foot][2] > feed.ankle[1 - foot][2] + IN_THE_AIR)
            rest.frozen |= feed.time - rest.since > PATIENCE and (
                belt_speed > RUNNING_BELT or hangs or rest.other_path > LONGEST_SWING)
            if rest.frozen:
                self.frozen_at = feed.time
        self.previous = feed[0]
        return FEED_FROZEN if fabs(feed.time - self.frozen_at) < RECOVERY else 0
