"""Swings found by distance, not by speed."""

from libc.math cimport exp, sqrt
from libc.string cimport memcpy, memset

from tripcore.body cimport HAS_FOOT_ROTATIONS, HAS_TOES
from tripcore.rigid cimport Pose, apart, norm, pose_from

cdef struct Rules:
    float stir, lift            # m from the footprint
    float sigmas                # of the feed's noise, added to both
    float smoothing             # s, and
    float smoothing_per_noise   # s more for each m of noise
    float slow                  # share of its peak speed at which a foot has stopped
    float down                  # share of its greatest rise under which it is down
    float over_tread            # m of that rise that count above another level
    float hover                 # s after which a foot that stopped higher up rests on something
    float settling              # s after a landing in which the footprint follows the foot
    float creep                 # m/s; anything slower is the feed's drift

cdef Rules RULES = Rules(stir=0.008, lift=0.025, sigmas=3, smoothing=0.015, smoothing_per_noise=20,
                         slow=0.1, down=0.3, over_tread=0.05, hover=1.0, settling=0.3,
                         creep=0.002)

cdef double SPACING = 0.004     # s; the noise of closer samples would swamp their differences
cdef double NOISE_MEMORY = 0.5  # s
cdef double TOE_AHEAD = 0.15    # m from the ankle, where only the rotation is fed
cdef double TIP, HEEL           # the sole's ends, in lengths of ankle to toe
TIP, HEEL = 1.3, -0.4


cdef float sole_rise(const Foot* foot) noexcept nogil:
    cdef double ankle = foot.point[ANKLE][2] - foot.footprint[ANKLE][2]
    cdef double slope = foot.point[TOE][2] - foot.footprint[TOE][2] - ankle
    return ankle + min(TIP * slope, HEEL * slope)


cdef void read_points(const Body* body, int side, double[2][3] out) noexcept nogil:
    cdef Pose pose
    cdef int axis
    if body.has & HAS_FOOT_ROTATIONS:
        pose = pose_from(body.ankle[side], body.foot_rotation[side])
    for axis in range(3):
        out[ANKLE][axis] = out[TOE][axis] = body.ankle[side][axis]
        if body.has & HAS_FOOT_ROTATIONS:
            out[TOE][axis] += TOE_AHEAD * pose.rotation[axis][0]
        elif body.has & HAS_TOES:
            out[TOE][axis] = body.toe[side][axis]


cdef void leave_mark(Foot* foot, float time) noexcept nogil:
    cdef int index
    if foot.marks == TRAIL:
        foot.marks, foot.spacing = TRAIL // 2, 2 * foot.spacing
        for index in range(foot.marks):
            foot.trail[index] = foot.trail[2 * index]
    foot.trail[foot.marks] = Mark(
        time, foot.point[ANKLE][0] - foot.footprint[ANKLE][0],
        foot.point[ANKLE][1] - foot.footprint[ANKLE][1], max(sole_rise(foot), 0))
    foot.marks += 1


cdef class Footprints:
    cdef void restart(self) noexcept nogil:
        self.samples = 0
        memset(self.feet, 0, sizeof(self.feet))

    cdef bint rest(self) noexcept nogil:
        return self.samples > 0 and self.feet[0].state == self.feet[1].state == RESTING

    cdef void observe(self, const Body* body) noexcept nogil:
        cdef double elapsed = body.time - self.now, kept, miss
        cdef double points[2][3]
        cdef uint32_t has = body.has & (HAS_TOES | HAS_FOOT_ROTATIONS)
        cdef Foot* foot
        cdef int side, part, axis
        self.feet[0].landed = self.feet[1].landed = False
        if self.samples == 0:
            self.first, elapsed = body.time, SPACING
        elif elapsed < SPACING:
            return
        self.now = body.time
        self.measure_noise(body, elapsed)
        # A critically damped alpha-beta filter.
        kept = exp(-elapsed / min(RULES.smoothing + RULES.smoothing_per_noise * self.noise, 0.15))
        self.speed_noise = self.noise * sqrt(2 * (1 - kept) ** 3 / (1 + kept) ** 3) / elapsed
        for side in range(2):
            foot = &self.feet[side]
            read_points(body, side, points)
            if self.samples == 0:
                foot.point = points
                foot.footprint = points
                foot.landed_at = body.time
            elif has != self.has:
                for axis in range(3):
                    miss = points[TOE][axis] - points[ANKLE][axis]
                    foot.point[TOE][axis] = foot.point[ANKLE][axis] + miss
                    foot.footprint[TOE][axis] = foot.footprint[ANKLE][axis] + miss
                foot.velocity[TOE] = foot.velocity[ANKLE]
            for part in range(2):
                for axis in range(3):
                    foot.point[part][axis] += foot.velocity[part][axis] * elapsed
                    miss = points[part][axis] - foot.point[part][axis]
                    foot.point[part][axis] += (1 - kept * kept) * miss
                    foot.velocity[part][axis] += (1 - kept) ** 2 * miss / elapsed
        self.has, self.shows_yaw, self.samples = has, has != 0, min(self.samples + 1, 1000)
        for side in range(2):
            self.follow(side, elapsed)

    cdef void measure_noise(self, const Body* body, double elapsed) noexcept nogil:
        """From how far the quieter ankle is off the line through its last two samples."""
        cdef double onward = min(elapsed / self.period, 2) if self.samples > 1 else 0, least = 1
        cdef double miss[3]
        cdef int side, axis
        for side in range(2):
            for axis in range(3):
                miss[axis] = (body.ankle[side][axis] - (1 + onward) * self.fed[0][side][axis]
                              + onward * self.fed[1][side][axis])
            least = min(least, norm(miss))
        if self.samples > 1:  # white noise gives 3.3 standard deviations on average
            self.noise += (least / 3.3 - self.noise) * min(
                max(elapsed / NOISE_MEMORY, 1.0 / (self.samples - 1)), 1)
        memcpy(self.fed[1], self.fed[0], sizeof(self.fed[0]))
        memcpy(self.fed[0], body.ankle, sizeof(self.fed[0]))
        self.period = elapsed

    cdef void follow(self, int side, double elapsed) noexcept nogil:
        cdef Foot* foot = &self.feet[side]
        cdef float rise = foot.point[ANKLE][2] - foot.footprint[ANKLE][2]
        cdef float speed = max(norm(foot.velocity[ANKLE]), norm(foot.velocity[TOE]))
        cdef float away = max(apart(foot.point[ANKLE], foot.footprint[ANKLE]),
                              apart(foot.point[TOE], foot.footprint[TOE]))
        cdef double settling = RULES.settling + RULES.slow * (foot.landed_at - foot.stirred_at)
        cdef int part, axis
        away -= RULES.sigmas * self.noise
        if foot.state != SWINGING and away < RULES.stir:
            foot.state = RESTING
            if self.now - foot.landed_at < (settling if foot.marks else RULES.settling):
                for part in range(2):
                    for axis in range(3):
                        foot.footprint[part][axis] += min(elapsed / 0.06, 1) * (
                            foot.point[part][axis] - foot.footprint[part][axis])
            return
        if foot.state == RESTING:
            foot.state, foot.whole = STIRRING, self.now - self.first > RULES.settling
            foot.stirred_at = foot.moved_at = self.now
            foot.peak = foot.peak_sink = foot.highest = foot.marks = 0
            foot.spacing = 0.015
        if away > RULES.lift:
            foot.state = SWINGING
        foot.peak, foot.highest = max(foot.peak, speed), max(foot.highest, rise)
        if self.now - foot.stirred_at >= foot.marks * foot.spacing:
            leave_mark(foot, self.now - foot.stirred_at)

        # Once the other foot is in the air, this one bears the wearer, wherever it is.
        cdef bint bearing = self.feet[1 - side].state == SWINGING and (
            self.feet[1 - side].stirred_at > foot.stirred_at)
        cdef float stopped = max(RULES.slow * foot.peak * (1 + 2 * bearing),
                                 RULES.creep + min(2.5 * self.speed_noise, foot.peak / 2))
        cdef float sink = -foot.velocity[ANKLE][2]
        foot.peak_sink = max(foot.peak_sink, sink)
        # Some devices lower the foot, slowly, only once it has gone all the way.
        cdef float tread = foot.due_rise if foot.due_rise < foot.highest else 0
        cdef float above = min(foot.highest - tread, RULES.over_tread) if tread else foot.highest
        cdef bint down = rise - tread < RULES.down * above + RULES.stir / 2 and (
            sink < RULES.creep + 2 * RULES.slow * foot.peak_sink + self.speed_noise)
        if apart(foot.point[ANKLE], foot.lingers) > (
                RULES.creep * RULES.hover + RULES.sigmas * self.noise):
            foot.lingers, foot.moved_at = foot.point[ANKLE], self.now
        if speed < stopped and (self.now - foot.moved_at > RULES.hover
                                or foot.state == SWINGING and (bearing or down)):
            leave_mark(foot, self.now - foot.stirred_at)
            foot.landed, foot.state = foot.state == SWINGING, RESTING
            foot.origin = foot.footprint
            foot.footprint = foot.point
            if foot.landed:
                foot.landed_at = self.now
