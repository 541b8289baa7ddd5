"""The first-day mistakes that only the motion reveals."""

from libc.math cimport fabs, hypot

from tripcore.body cimport HAS_PELVIS, LEFT, RIGHT
from tripcore.codes cimport FEED_AXES, FEET_SWAPPED

cdef double LEVEL = 0.04            # m between two ankles that stand on one floor
cdef double LONG_STEP = 0.35        # m
cdef double RISEN_HEEL = 0.2        # m
cdef double STRIDE = 0.03           # m that a foot must move to show its direction
cdef double PASSING = 0.5           # m/s between the ankles, above which one is in swing
cdef double WALKED = 1.0            # m by each foot, in which the ankles are level even on a ramp
cdef double STOOD = 1.2             # s
cdef double AVERAGING_PATH = 3      # m of foot travel, which outlasts the crossover of a turn
cdef double SWAPPED_OFFSET = -0.08  # m; a suit that drifts can cross the feet by 7 cm
cdef double RIGHT_WAY_OFFSET = 0.05  # m


cdef class AxesCheck:
    cdef uint32_t observe(self, const Body* body) noexcept nogil:
        cdef double moved[2][2]
        cdef double length[2]
        cdef int foot
        if not self.started:
            self.started = True
            self.previous = body[0]
            self.lying_until = self.level_at = body.time
            self.unlevel_way[:] = [0, 0]
        for foot in range(2):
            moved[foot][0] = body.ankle[foot][0] - self.previous.ankle[foot][0]
            moved[foot][1] = body.ankle[foot][1] - self.previous.ankle[foot][1]
            length[foot] = hypot(moved[foot][0], moved[foot][1])
        foot = LEFT if length[LEFT] > length[RIGHT] else RIGHT
        cdef bint lying = self.z_is_not_up(body)
        if length[foot] > STRIDE or body.time - self.previous.time > STOOD:
            self.previous = body[0]
            self.unlevel_way[foot] += length[foot]
        # Once settled, a later step back is no swap.
        if length[foot] > STRIDE and self.left_offset <= RIGHT_WAY_OFFSET:
            self.left_offset += (
                moved[foot][0] * (body.ankle[LEFT][1] - body.ankle[RIGHT][1])
                - moved[foot][1] * (body.ankle[LEFT][0] - body.ankle[RIGHT][0])
                - length[foot] * self.left_offset
            ) / max(AVERAGING_PATH, length[foot])
        if lying:
            return FEED_AXES
        return FEET_SWAPPED if self.left_offset < SWAPPED_OFFSET else 0

    cdef bint z_is_not_up(self, const Body* body) noexcept nogil:
        cdef double apart_y = body.ankle[LEFT][1] - body.ankle[RIGHT][1]
        cdef double apart_z = body.ankle[LEFT][2] - body.ankle[RIGHT][2]
        cdef double elapsed = body.time - self.previous.time
        if body.has & HAS_PELVIS:
            return body.pelvis[2] - min(body.ankle[LEFT][2], body.ankle[RIGHT][2]) < 0.35
        if fabs(apart_z) < LEVEL:
            self.unlevel_way[:], self.level_at = [0, 0], body.time
        # Level in y, while z holds a step's width that never closes, or each step's length.
        cdef bint lying = (
            min(self.unlevel_way[LEFT], self.unlevel_way[RIGHT]) > WALKED
            or min(elapsed, body.time - self.level_at) > STOOD and fabs(apart_z) > 2 * LEVEL)
        if fabs(apart_z - self.apart_z) < PASSING * (body.time - self.sampled_at):
            if fabs(apart_y) > RISEN_HEEL:
                self.step_in_z = 0
            elif fabs(apart_z) > LONG_STEP and fabs(apart_y) < LEVEL:
                lying |= apart_z * self.step_in_z < 0
                self.step_in_z = apart_z
        self.apart_z, self.sampled_at = apart_z, body.time
        if lying and fabs(apart_y) < 2 * LEVEL:
            self.lying_until = body.time + 2 * STOOD
        return body.time < self.lying_until

    cdef void restart(self) noexcept nogil:
        self.started = False
        self.left_offset = self.step_in_z = 0
