"""The level's state machine."""

from libc.math cimport INFINITY

from tripcore.codes cimport (
    BODY_FAULTS, CAUTION, CLEAR, DROP, GROUND_FAULTS, OBSTACLE, TRIP, UNKNOWN, UNSEEN_GROUND,
)
from tripcore.gait.forecast cimport ACROSS, PATH_POINTS
from tripcore.risk.bounds cimport clamp

cdef double TRIP_HOLD = 0.15        # s for which a level outlasts its cause
cdef double CAUTION_HOLD = 0.3
cdef double UNSEEN_HOLD = 0.1
cdef float LIFTING = 0.1            # s before lift-off from which a swing counts as under way
cdef float USUAL_SPREAD = 0.035     # m, of a landing to the side
cdef float STICKINESS = 2           # a warning that is on stays on at this much lower odds


cdef inline float ramp(float time, float soon, float late, float odds_soon,
                       float odds_late) noexcept nogil:
    cdef float share = clamp((time - soon) / (late - soon), 0, 1)
    return odds_soon + share * share * (odds_late - odds_soon)


cdef class Levels:
    def __init__(self, double sensitivity):
        self.odds_scale = 100 ** (2 * sensitivity - 1)
        self.restart()

    cdef int grade(self, const Swing* swing, const Finding* finding) noexcept nogil:
        # A contact that is far off must be likelier: there is still time to look again. So must
        # one on a vague path, where a small probability reaches things that are far to the side.
        cdef float vagueness = max(swing.spread[ACROSS][PATH_POINTS - 1] / USUAL_SPREAD, <float>1)
        cdef float against = (1 - finding.probability) * vagueness * vagueness
        cdef float time = finding.contact_in
        cdef float odds = finding.probability * self.odds_scale
        if finding.probability == 0:
            return CLEAR
        if (swing.under_way or swing.start_in < LIFTING) and (
                odds * (STICKINESS if self.level == TRIP else 1)
                >= against * ramp(time, 0.2, 0.6, 0.4, 4)):
            return TRIP
        if (odds * (STICKINESS if self.level >= CAUTION else 1)
                >= against * ramp(time, 0.6, 1.4, 0.12, 6)):
            return CAUTION
        return CLEAR

    cdef void settle(self, double now, uint32_t reasons, int grade, const Hazard* hazard,
                     Assessment* out) noexcept nogil:
        if reasons & BODY_FAULTS:
            self.restart()
            out.level, out.reasons = UNKNOWN, reasons
            return
        if grade == TRIP:
            self.trip_until = now + TRIP_HOLD
        if grade >= CAUTION:
            self.caution_until = now + CAUTION_HOLD
            if grade == TRIP or now >= self.trip_until:
                self.hazard, self.hazard_time = hazard[0], now
        if reasons & UNSEEN_GROUND:
            self.unseen_until = now + UNSEEN_HOLD
        elif now < self.unseen_until:
            reasons |= UNSEEN_GROUND

        if now < self.caution_until:
            self.level = TRIP if now < self.trip_until else CAUTION
            reasons |= DROP if self.hazard.height < 0 else OBSTACLE
            out.hazard = self.hazard
            out.hazard.contact_in = max(0.0, self.hazard.contact_in - (now - self.hazard_time))
        else:
            self.level = UNKNOWN if reasons & GROUND_FAULTS else CLEAR
        out.level, out.reasons = self.level, reasons

    cdef void prolong(self, double now) noexcept nogil:
        self.caution_until = now + CAUTION_HOLD

    cdef void restart(self) noexcept nogil:
        self.level = UNKNOWN
        self.trip_until = self.caution_until = self.unseen_until = -INFINITY
