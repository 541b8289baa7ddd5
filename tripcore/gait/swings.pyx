"""Swing detection."""

from libc.math cimport INFINITY
from libc.string cimport memset

from tripcore.gait.geometry cimport distance, length

cdef double SPAN = 1.0 / 30         # s over which velocity is taken; it lags by half of this
cdef double LIFT_SPEED = 0.3        # m/s
cdef double LEAST_TIME = 0.15       # s and m that make a movement a step
cdef double LEAST_LENGTH = 0.05
cdef double STIRRING = 0.015        # m
cdef double PAUSE = 0.45            # s with both feet planted that mean standing
cdef double LONG_GAP = 0.11         # s without a sample that spoil a swing for learning
cdef double BREAK = 0.21            # ... and that may hide a whole landing
cdef double AGEING = 0.05           # m/s a second added to Foot.unrest


cdef class SwingDetector:
    def __init__(self):
        self.history = History()

    cdef void restart(self) noexcept nogil:
        self.history.count = 0
        memset(self.feet, 0, sizeof(self.feet))

    cdef bint observe(self, const Body* body) noexcept nogil:
        cdef double elapsed = body.time - self.history.now, span, speed_before
        cdef Posture before
        cdef Foot* foot
        cdef int side, axis
        self.feet[0].event = self.feet[1].event = 0
        if elapsed > LONG_GAP:
            self.feet[0].whole = self.feet[1].whole = False
        if elapsed > BREAK:
            self.restart()
        if not self.history.add(body):
            return False
        span = min(SPAN, body.time - self.history.first)
        self.history.at(body.time - span, &before)
        for side in range(2):
            foot = &self.feet[side]
            if span == 0:
                foot.origin = foot.rest = before
                foot.unrest = INFINITY
                foot.lifted_at = foot.landed_at = body.time
                continue
            for axis in range(3):
                foot.velocity[axis] = (body.ankle[side][axis] - before.ankle[side][axis]) / span
            speed_before = foot.speed
            foot.speed = length(foot.velocity[0], foot.velocity[1])
            self.follow(side, speed_before, elapsed)
        if self.standing():
            for side in range(2):
                self.feet[side].last.known = self.feet[side].earlier.known = False
        return True

    cdef void follow(self, int side, double speed_before, double elapsed) noexcept nogil:
        cdef Foot* foot = &self.feet[side]
        cdef const double* ankle = self.history.newest().ankle[side]
        cdef double now = self.history.now, unrest
        if foot.state == SWINGING:
            foot.peak = max(foot.peak, foot.speed)
            if (distance(ankle, foot.origin.ankle[side]) < LEAST_LENGTH
                    or (foot.whole and now - foot.lifted_at < LEAST_TIME)):
                if foot.speed < 0.7 * LIFT_SPEED:
                    foot.state = PLANTED
            elif foot.speed < foot.peak / 4:
                foot.state, foot.event = SETTLING, LANDED
                foot.landed_at = now - crossed(foot.peak / 4, speed_before, foot.speed, elapsed)
                foot.unrest = INFINITY
                foot.earlier = foot.last
                foot.last.known, foot.last.whole = True, foot.whole
                foot.last.lifted_at, foot.last.peak = foot.lifted_at, foot.peak
                foot.last.start = foot.origin.ankle[side]
        elif foot.state == SETTLING:
            if now >= foot.landed_at + settling_time():
                foot.state, foot.event = PLANTED, SETTLED
        elif foot.speed > LIFT_SPEED and not (  # while standing, noise is no step
                self.standing() and distance(ankle, foot.rest.ankle[side]) < STIRRING):
            foot.state, foot.event = SWINGING, LIFTED
            foot.lifted_at = now - crossed(LIFT_SPEED, speed_before, foot.speed, elapsed)
            foot.peak = foot.speed
            foot.whole = foot.unrest < LIFT_SPEED
            foot.origin = foot.rest
        if foot.state != SWINGING:
            foot.unrest += AGEING * elapsed
            unrest = length(foot.speed, foot.velocity[2])
            if unrest < foot.unrest:
                foot.rest, foot.unrest = self.history.newest()[0], unrest

    cdef bint standing(self) noexcept nogil:
        return (self.feet[0].state != SWINGING and self.feet[1].state != SWINGING
                and self.history.now - max(self.feet[0].landed_at, self.feet[1].landed_at) > PAUSE)


cdef inline double crossed(double level, double before, double after,
                           double elapsed) noexcept nogil:
    """Seconds since the speed passed `level`, between the last two samples."""
    cdef double share = (after - level) / (after - before) if after != before else 0
    return SPAN / 2 + elapsed * min(max(share, 0), 1)
