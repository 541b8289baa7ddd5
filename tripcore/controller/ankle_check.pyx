"""A frozen ankle looks like a planted foot, and would also stop the estimated belt."""

from libc.math cimport INFINITY, fabs, hypot
from libc.string cimport memcpy

from tripcore.codes cimport FEED_FROZEN
from tripcore.rigid cimport apart

cdef double PATIENCE = 0.07         # s; the next slot is then still within 100 ms
cdef double RUNNING_BELT = 0.12     # m/s
cdef double LANDING = 0.35          # of its peak speed, at which a pinned foot may stop
cdef double EASING = 0.02           # ... and one that is not pinned
cdef double CREEP = 0.005           # m/s that count as still
cdef double FADING = 1.0            # s, of a peak
cdef double IN_THE_AIR = 0.03       # m above the other ankle
cdef double TOUCHDOWN = 0.005       # ... within which a sinking foot has met the floor
cdef double LONGEST_SWING = 2.5     # m of path
cdef double RECOVERY = 1.0          # s for a planted foot to show the belt's speed again
cdef double CARRIED = 0.08          # m
cdef double COARSEST = 0.01         # m, of a feed's rounding


cdef inline bint repeats(const Body* feed, const Body* earlier) noexcept nogil:
    return not (apart(feed.ankle[0], earlier.ankle[0])
                or apart(feed.ankle[1], earlier.ankle[1]))


cdef class AnkleCheck:
    def __cinit__(self):
        self.frozen_at = self.previous.time = -INFINITY
        self.resolution, self.at_rest = COARSEST, True

    cdef bint is_held(self, const Body* feed) noexcept nogil:
        return not self.at_rest and (repeats(feed, &self.previous) or repeats(feed, &self.earlier))

    cdef bint sticks_on_belt(self, int foot, const Body* feed, double belt_speed,
                             double noise) noexcept nogil:
        """A foot that swings over a belt turns round, but never stays while the other goes on."""
        cdef Stillness* still = &self.stills[foot]
        if apart(feed.ankle[foot], still.ankles[foot]) > min(0.002 + 6 * noise, COARSEST):
            still.since = feed.time
            memcpy(still.ankles, feed.ankle, sizeof(still.ankles))
            still.on_belt, still.frozen = belt_speed > RUNNING_BELT, False
        # A belt that stops lets both feet rest, and one of them may step later.
        still.frozen |= (still.on_belt and 3 * PATIENCE < feed.time - still.since < RECOVERY
                         and apart(feed.ankle[1 - foot], still.ankles[1 - foot]) > CARRIED)
        return still.frozen

    cdef uint32_t observe(self, const Body* feed, double belt_speed, double noise) noexcept nogil:
        cdef double moved[2]
        cdef bint gentle[2]
        cdef double elapsed, fastest = 0, peak = 0
        cdef Motion* motion
        cdef int foot
        for foot in range(2):
            moved[foot] = apart(feed.ankle[foot], self.previous.ankle[foot])
        for foot in range(2):
            motion = &self.motions[foot]
            if not self.previous.time < feed.time < self.previous.time + RECOVERY:
                motion[0] = Motion(feed.time, 0, 0, 0, 0, 0, False)
            elif moved[foot]:
                elapsed = feed.time - motion.at
                self.resolution = min(self.resolution, moved[foot])
                motion.at, motion.step, motion.speed = feed.time, moved[foot], moved[foot] / elapsed
                motion.level_speed = hypot(feed.ankle[foot][0] - self.previous.ankle[foot][0],
                                           feed.ankle[foot][1] - self.previous.ankle[foot][1])
                motion.level_speed /= elapsed
                motion.peak = max(motion.speed, motion.peak * (elapsed < PATIENCE)
                                  * (1 - elapsed / FADING))
                motion.other_path, motion.frozen = 0, False
                fastest, peak = max(fastest, motion.speed), max(peak, motion.peak)
            else:
                motion.other_path += moved[1 - foot]
            # The floor may stop a foot at any speed, but one in the air has to ease off.
            gentle[foot] = motion.step < 1.8 * self.resolution or CREEP + LANDING * motion.peak > (
                motion.speed if feed.ankle[foot][2] > feed.ankle[1 - foot][2] + IN_THE_AIR
                else motion.level_speed)
            gentle[foot] |= (feed.ankle[foot][2] < self.previous.ankle[foot][2] - moved[foot] / 20
                             and fabs(feed.ankle[foot][2] - feed.ankle[1 - foot][2]) < TOUCHDOWN)
            motion.frozen |= feed.time - motion.at > PATIENCE and (
                belt_speed > RUNNING_BELT and motion.step > 0 or motion.other_path > LONGEST_SWING
                or not gentle[foot] and feed.ankle[foot][2] > feed.ankle[1 - foot][2] + IN_THE_AIR)
            if self.sticks_on_belt(foot, feed, belt_speed, noise) or motion.frozen:
                self.frozen_at = feed.time
        if moved[0] or moved[1]:
            foot = moved[1] > moved[0]
            self.at_rest = (gentle[foot] if feed.time - self.motions[1 - foot].at > PATIENCE / 2
                            else fastest < CREEP + EASING * peak)
        self.earlier, self.previous = self.previous, feed[0]
        return FEED_FROZEN if fabs(feed.time - self.frozen_at) < RECOVERY else 0
