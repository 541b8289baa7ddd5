"""From a forecast and the map to a level and advice."""

from libc.string cimport memset

from tripcore.codes cimport BODY_FAULTS, CLEAR, NO_PREDICTION
from tripcore.gait.forecast cimport ALONG, MAX_SWINGS, PATH_POINTS, Swing
from tripcore.risk.assessment cimport Hazard
from tripcore.risk.bounds cimport clamp
from tripcore.risk.finding cimport Finding
from tripcore.risk.landing_column cimport check_landing_column

from tripcore.errors import InputError
from tripcore.risk.settings import CHECKERS, SENSITIVITY, AdviceLimits, checked_number

cdef float PLAUSIBLE = 0.05  # weight of a swing whose ground must have been seen


cdef inline bint has_path(const Swing* swing) noexcept nogil:
    return swing.first_ahead < PATH_POINTS or swing.path[ALONG][PATH_POINTS - 1] != 0


cdef class Monitor:
    def __init__(self, checker="default", shoe_length=None, sensitivity=None, advice_limits=None):
        if checker not in CHECKERS:
            raise InputError(f"checker must be one of {', '.join(CHECKERS)}, not {checker!r}")
        if shoe_length is not None:
            shoe_length = checked_number("shoe_length", shoe_length, 0.12, 0.4, " m")
        sensitivity = SENSITIVITY if sensitivity is None else sensitivity
        self.paper = checker == "paper"
        self.fitter = ShoeFitter(shoe_length)
        self.sweep = Sweep()
        self.levels = Levels(checked_number("sensitivity", sensitivity, 0, 1))
        self.advisor = Advisor(AdviceLimits.of(advice_limits))

    cdef void assess(self, double now, uint32_t reasons, const Forecast* forecast,
                     const Alternatives* others, const Body* ground, const Columns* columns,
                     Assessment* out) noexcept nogil:
        cdef int count = 0 if reasons & BODY_FAULTS else min(forecast.count, <int>MAX_SWINGS)
        cdef int worst = CLEAR, index, grade
        cdef const Swing* swing
        cdef Finding finding
        cdef Hazard hazard
        memset(out, 0, sizeof(Assessment))
        memset(&hazard, 0, sizeof(Hazard))
        if count:
            self.fitter.observe(forecast, ground)
        elif not reasons & BODY_FAULTS:
            reasons |= NO_PREDICTION
        for index in range(count + others.count if count else 0):
            swing = &forecast.swings[index] if index < count else &others.swings[index - count]
            if swing.weight == 0:
                continue
            if self.paper or not has_path(swing):
                check_landing_column(swing, columns, &finding)
            else:
                self.sweep.check(swing, &self.footholds.each[index], &self.fitter.shoes[swing.foot],
                                 columns, &finding)
            reasons |= finding.ground if swing.weight >= PLAUSIBLE else 0
            finding.probability *= clamp(swing.weight, 0, 1)
            # One foot's swings often share a hazard, so their risks do not add up.
            out.risk[swing.foot] = max(out.risk[swing.foot], finding.probability)
            grade = self.levels.grade(swing, &finding)
            if grade > worst:
                worst = grade
                hazard.foot, hazard.probability = swing.foot, finding.probability
                hazard.contact_in, hazard.height = finding.contact_in, finding.height
                hazard.position = finding.position

        if count == 0 or self.paper or not has_path(&forecast.swings[0]):
            self.advisor.restart()
        elif self.footholds.uneven:  # no change to a step between levels is known to be safe
            self.advisor.restart()
            out.stop = worst > CLEAR
        elif self.advisor.advise(now, 0 if worst > CLEAR else now - self.levels.founded_at,
                                 forecast, self.fitter.shoes, columns, out):
            self.levels.prolong(now)
        self.levels.settle(now, reasons, worst, &hazard, out)

    cdef void reconsider(self) noexcept nogil:
        self.levels.restart()
        self.advisor.reconsider()

    cdef void restart(self) noexcept nogil:
        self.levels.restart()
        self.advisor.restart()
