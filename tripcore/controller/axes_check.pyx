"""The first-day mistakes that only the motion reveals."""

from libc.math cimport fabs, hypot

from tripcore.body cimport HAS_PELVIS, LEFT, RIGHT
from tripcore.codes cimport FEED_AXES, FEET_SWAPPED

cdef double LEVEL = 0.04            # m between two ankles that stand on one floor
cdef double LONGEST_STEP = 1.2      # s; the ankles are level at least this often
cdef double AVERAGING_PATH = 3      # m of foot travel, which outlasts the crossover of a turn
cdef double SWAPPED_OFFSET = -0.03  # m
cdef double RIGHT_WAY_OFFSET = 0.05  # m
cdef double SLOWEST_SWING = 0.3     # m/s


cdef class AxesCheck:
    cdef uint32_t observe(self, const Body* body) noexcept nogil:
        if not self.started:
            self.started = True
            self.previous = body[0]
            self.level_in_z_at = self.lying_until = body.time
        cdef bint swapped = self.sides_are_swapped(body)
        self.previous = body[0]
        if self.z_is_not_up(body):
            return FEED_AXES
        return FEET_SWAPPED if swapped else 0

    cdef bint z_is_not_up(self, const Body* body) noexcept nogil:
        cdef double apart_y = body.ankle[LEFT][1] - body.ankle[RIGHT][1]
        cdef double apart_z = body.ankle[LEFT][2] - body.ankle[RIGHT][2]
        if body.has & HAS_PELVIS:
            return body.pelvis[2] - min(body.ankle[LEFT][2], body.ankle[RIGHT][2]) < 0.35
        if fabs(apart_z) < LEVEL:
            self.level_in_z_at = body.time
        if fabs(apart_y) < LEVEL:
            # Level in y, while z holds a step's length, or a step's width that never closes.
            if fabs(apart_z) > 0.35 or body.time - self.level_in_z_at > LONGEST_STEP:
                self.lying_until = body.time + LONGEST_STEP
        return body.time < self.lying_until

    cdef bint sides_are_swapped(self, const Body* body) noexcept nogil:
        cdef double moved[2][2]
        cdef double length[2]
        cdef int foot
        if self.left_offset > RIGHT_WAY_OFFSET:  # settled: a later step back is no swap
            return False
        for foot in range(2):
            moved[foot][0] = body.ankle[foot][0] - self.previous.ankle[foot][0]
            moved[foot][1] = body.ankle[foot][1] - self.previous.ankle[foot][1]
            length[foot] = hypot(moved[foot][0], moved[foot][1])
        foot = LEFT if length[LEFT] > length[RIGHT] else RIGHT
        if length[foot] > SLOWEST_SWING * (body.time - self.previous.time):
            self.left_offset += (
                moved[foot][0] * (body.ankle[LEFT][1] - body.ankle[RIGHT][1])
                - moved[foot][1] * (body.ankle[LEFT][0] - body.ankle[RIGHT][0])
                - length[foot] * self.left_offset
            ) / max(AVERAGING_PATH, length[foot])
        return self.left_offset < SWAPPED_OFFSET

    cdef void restart(self) noexcept nogil:
        self.started = False
        self.left_offset = 0
