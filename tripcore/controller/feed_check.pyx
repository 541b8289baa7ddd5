"""Stale, frozen and impossible input never reaches the predictor, and is named."""

from libc.math cimport fabs

from tripcore.body cimport (HAS_FOOT_ROTATIONS, HAS_PELVIS, HAS_PELVIS_ROTATION, HAS_TOES, LEFT,
                            RIGHT)
from tripcore.codes cimport FEED_FROZEN, FEED_IMPLAUSIBLE, FEED_STALE, FEED_UNITS
from tripcore.rigid cimport squared_distance

cdef double STALE_AFTER = 0.075     # s of silence; the next slot is then still within 100 ms
cdef double OLDEST_SAMPLE = 0.2     # s from being taken, however lately it arrived
cdef double LONGEST_GAP = 0.5       # s that the belt's travel and a swing can be bridged
cdef double FASTEST_FOOT = 10       # m/s; a fast walker's foot reaches 6
cdef double FASTEST_BODY = 6        # m/s of both feet at once, or of the pelvis
cdef double SHORTEST_PERIOD = 0.02  # s; time stamps that bunch must not look like speed
cdef double FARTHEST = 1e7          # m from the origin; map cells are 32-bit
cdef double LONGEST_GLITCH = 0.045  # s


cdef inline bint within(const double* a, const double* b, double metres) noexcept nogil:
    """False for NaN."""
    return squared_distance(a, b) <= metres * metres


cdef inline bint is_rotation(const double* q) noexcept nogil:
    return fabs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < 0.1


cdef uint32_t anatomy_fault(const Body* body) noexcept nogil:
    cdef const double* left = body.ankle[LEFT]
    cdef double apart = squared_distance(left, body.ankle[RIGHT]) ** 0.5
    cdef int foot
    if 4 < apart < 2000:  # a step in centimetres or millimetres
        return FEED_UNITS
    if not (0.01 < apart < 1.8 and fabs(left[0]) + fabs(left[1]) + fabs(left[2]) < FARTHEST):
        return FEED_IMPLAUSIBLE
    for foot in range(2):
        if body.has & HAS_TOES and not within(body.toe[foot], body.ankle[foot], 0.4):
            return FEED_IMPLAUSIBLE
        if body.has & HAS_FOOT_ROTATIONS and not is_rotation(body.foot_rotation[foot]):
            return FEED_IMPLAUSIBLE
    if body.has & HAS_PELVIS and not within(body.pelvis, left, 2):
        return FEED_IMPLAUSIBLE
    if body.has & HAS_PELVIS_ROTATION and not is_rotation(body.pelvis_rotation):
        return FEED_IMPLAUSIBLE
    return 0


cdef bint follows(const Body* body, const Body* earlier) noexcept nogil:
    cdef double period = max(body.time - earlier.time, SHORTEST_PERIOD)
    cdef double left = squared_distance(body.ankle[LEFT], earlier.ankle[LEFT])
    cdef double right = squared_distance(body.ankle[RIGHT], earlier.ankle[RIGHT])
    if body.has & earlier.has & HAS_PELVIS:
        if not within(body.pelvis, earlier.pelvis, FASTEST_BODY * period):
            return False
    return (body.time > earlier.time
            and max(left, right) <= (FASTEST_FOOT * period) ** 2
            and min(left, right) <= (FASTEST_BODY * period) ** 2)


cdef class FeedCheck:
    cdef Admission admit(self, const Body* body, bint held, double now,
                         double taken) noexcept nogil:
        cdef double elapsed = body.time - self.accepted.time
        cdef uint32_t impossible = anatomy_fault(body)
        cdef Admission admission = CONTINUES
        self.heard_at = now
        if self.started and -LONGEST_GAP < elapsed <= 0:  # a duplicate, or overtaken on the way
            return REJECTED
        self.answered_time = body.time
        if impossible:
            self.fault = impossible
            return REJECTED
        if self.started:
            if held:
                return REJECTED
            if elapsed > LONGEST_GAP or now - self.accepted_at > LONGEST_GAP:
                admission = BREAKS
            elif self.doubting and follows(body, &self.suspect):
                admission = self.doubt(body)
            elif not follows(body, &self.accepted):
                self.doubting = False
                admission = self.doubt(body)
        if admission != REJECTED:
            self.started = True
            self.accepted = body[0]
            self.accepted_at = now
            self.accepted_taken = taken
            self.doubting = False
            self.fault = 0
        return admission

    cdef Admission doubt(self, const Body* body) noexcept nogil:
        """A glitch returns to the old motion; a new origin or clock goes on from the jump."""
        if not self.doubting:
            self.doubting, self.doubted_since = True, body.time
        self.suspect = body[0]
        self.fault = FEED_IMPLAUSIBLE
        return BREAKS if body.time - self.doubted_since > LONGEST_GLITCH else REJECTED

    cdef uint32_t faults(self, double now) noexcept nogil:
        cdef bint heard = fabs(now - self.heard_at) <= STALE_AFTER
        if self.fault:
            return self.fault if heard else FEED_STALE
        if not self.started or now - self.accepted_taken > OLDEST_SAMPLE:
            return FEED_FROZEN if heard and self.heard_at > self.accepted_at else FEED_STALE
        if fabs(now - self.accepted_at) > STALE_AFTER:
            return FEED_FROZEN if heard else FEED_STALE
        return 0
