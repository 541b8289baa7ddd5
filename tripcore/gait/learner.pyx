"""The slices of learning, the most useful first."""

from libc.math cimport expf
from libc.string cimport memcpy

from tripcore.gait.context cimport Outcome
from tripcore.gait.regression cimport PHASES, accumulate, fade, solve
from tripcore.gait.shapes cimport restyle
from tripcore.gait.steps cimport Moment, add_to_habit, outcome_of

cdef enum:
    SAMPLES = 14                # moments of a step that the slopes learn from

cdef float CALIBRATION = 0.05   # share of each step in Learned.scatter


cdef void learn_slice(Learner* learner, const Prior* prior, Walker* walker) noexcept nogil:
    cdef Step* step = learner.step
    cdef int phase = learner.slice - 3, pelvis, i
    cdef const Moment* moment
    cdef Outcome outcome
    if step == NULL or not step.sound:
        return
    if learner.slice == 0:
        learner.weight = add_to_habit(step, &walker.learned.habit)
    elif learner.slice == 1:
        restyle(&prior.shapes, &walker.learned.style, &step.swing, learner.weight)
        calibrate(step, learner.weight, walker.learned.scatter)
    elif phase < 0:
        for i in range(SAMPLES):
            moment = &step.moments[(2 * i + 1) * step.count // (2 * SAMPLES)]
            outcome = outcome_of(step, moment)
            if moment.recalled.steps > 1:
                accumulate(walker.learned.moments, &moment.recalled, &outcome,
                           learner.weight / SAMPLES)
    else:
        pelvis = step.moments[0].recalled.has_pelvis != 0
        for i in range(1 + pelvis):
            fade(walker.learned.moments, i, phase)
        solve(&prior.regression, walker.learned.moments, pelvis, phase, walker.slopes)
    learner.slice += 1
    if phase == PHASES - 1:
        learner.step = NULL


cdef void calibrate(const Step* step, float weight, float* scatter) noexcept nogil:
    """Nudge the spread towards what this walker's landings really do."""
    cdef const Moment* moment
    cdef Outcome outcome
    cdef float[2] found = [0, 0]
    cdef int i, axis
    for i in range(4):
        moment = &step.moments[(2 * i + 1) * step.count // 9]
        outcome = outcome_of(step, moment)
        for axis in range(2):
            found[axis] += min((outcome.landing[axis] - moment.landing[axis]) ** 2
                               / (moment.variance[axis] * expf(scatter[axis])), 6) / 4
    for axis in range(2):
        scatter[axis] += CALIBRATION * max(weight, 0.5) * (found[axis] - 0.8)
        scatter[axis] = min(max(scatter[axis], -1.5), 3)


cdef void prepare(const Prior* prior, Walker* walker) noexcept nogil:
    cdef int pelvis, phase
    memcpy(walker.slopes, prior.regression.slopes, sizeof(walker.slopes))
    for pelvis in range(2):
        for phase in range(PHASES):
            solve(&prior.regression, walker.learned.moments, pelvis, phase, walker.slopes)
