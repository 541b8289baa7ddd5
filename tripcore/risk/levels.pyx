"""The level's state machine."""

from libc.math cimport INFINITY

from tripcore.codes cimport (
    BODY_FAULTS, CAUTION, CLEAR, DROP, GROUND_FAULTS, OBSTACLE, STANDING, TRIP, UNKNOWN,
    UNSEEN_GROUND,
)
from tripcore.gait.forecast cimport ACROSS, PATH_POINTS
from tripcore.risk.bounds cimport clamp

cdef double TRIP_HOLD = 0.15        # s for which a level outlasts its cause
cdef double REFUTED_HOLD = 0.02     # ... once the foot's risk has fallen below
cdef float REFUTED = 0.1
cdef double CAUTION_HOLD = 0.3
cdef double UNSEEN_HOLD = 0.1
cdef float LIFTING = 0.1            # s before lift-off from which a swing counts as under way
cdef float USUAL_SPREAD = 0.035     # m, of a landing to the side
cdef float TRIGGERED_ODDS = 0.05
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
        # A contact that is far off must be likelier: there is still time to look again. So must a
        # trip on a vague path, where a small probability reaches things that are far to the side.
        cdef float spread = swing.spread[ACROSS][PATH_POINTS - 1], time = finding.contact_in
        cdef float vagueness = max(spread / USUAL_SPREAD, <float>1)
        cdef float odds = self.odds_scale * finding.probability / max(
            1 - finding.probability, <float>1e-6)
        cdef float for_trip = ramp(time, 0.2, 0.6, 0.4, 4)
        cdef float for_caution = ramp(time, 0.6, 1.4, 0.12, 6)
        if swing.triggered:  # nobody looks again between a `clear` and the step that it allows
            for_caution, vagueness = TRIGGERED_ODDS, 1
        if self.level == TRIP:
            for_trip /= STICKINESS
        if self.level >= CAUTION:
            for_caution /= STICKINESS
        if odds >= for_trip * vagueness * vagueness and (
                swing.under_way or swing.start_in < LIFTING and not swing.triggered):
            return TRIP
        return CAUTION if odds >= for_caution else CLEAR

    cdef void settle(self, double now, uint32_t reasons, int grade, const Hazard* hazard,
                     Assessment* out) noexcept nogil:
        if reasons & BODY_FAULTS:
            self.restart()
            out.level, out.reasons = UNKNOWN, reasons & ~STANDING  # which is not known either
            return
        if grade == TRIP:
            self.trip_until = now + TRIP_HOLD
        elif out.risk[self.hazard.foot] < REFUTED:  # as when it is seen to be lifted clear
            self.trip_until = min(self.trip_until, now + REFUTED_HOLD)
        if grade >= CAUTION:
            self.founded_at, self.caution_until = now, now + CAUTION_HOLD
            if grade == TRIP or now >= self.trip_until:
                self.hazard, self.hazard_time = hazard[0], now
        if reasons & UNSEEN_GROUND:
            self.unseen_until = now + UNSEEN_HOLD
        reasons |= UNSEEN_GROUND * (now < self.unseen_until)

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
        self.trip_until = self.caution_until = self.unseen_until = self.founded_at = -INFINITY
