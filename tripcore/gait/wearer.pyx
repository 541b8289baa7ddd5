"""The slices of learning, the most useful first."""

from libc.math cimport fabsf
from libc.string cimport memcpy, memset

from tripcore.gait.context cimport Outcome
from tripcore.gait.regression cimport PHASES, accumulate, fade, solve
from tripcore.gait.shapes cimport restyle
from tripcore.gait.steps cimport Moment, add_to_template, outcome_of

cdef enum:
    SAMPLES = 14                # moments of a step that the slopes learn from

cdef float RECENT = 0.15        # share of each step in Misses.mean
cdef float WORST = 0.3          # m; a greater miss tells no more
cdef float[2] STEADIEST = [0.012, 0.007]  # m; the network has met nobody who is missed by less
cdef float WIDENING = 0.6       # of Wearer.widening, for one landing outside
cdef float[2] WIDTHS = [-0.4, 1.5]


cdef void hold_share(Wearer* wearer, const Ellipse* ellipse, const double* spot) noexcept nogil:
    cdef double x = spot[0] - ellipse.centre[0], y = spot[1] - ellipse.centre[1]
    cdef double xx = ellipse.covariance[0][0], yy = ellipse.covariance[1][1]
    cdef double xy = ellipse.covariance[0][1]
    cdef bint outside = yy * x * x - 2 * xy * x * y + xx * y * y > 5.991 * (xx * yy - xy * xy)
    wearer.widening = min(max(wearer.widening + WIDENING * (outside - 0.05), WIDTHS[0]), WIDTHS[1])


cdef void start_wearer(const Regression* population, Wearer* wearer) noexcept nogil:
    memset(wearer, 0, sizeof(Wearer))
    memcpy(wearer.slopes, population.slopes, sizeof(wearer.slopes))


cdef void learn_slice(Lesson* lesson, const Regression* population, const Shapes* shapes,
                      Wearer* wearer) noexcept nogil:
    cdef Step* step = lesson.step
    cdef int phase = lesson.slice - 3, pelvis, i
    cdef const Moment* moment
    cdef Outcome outcome
    if step == NULL or not step.sound:
        return
    if lesson.slice == 0:
        note_miss(step, &wearer.misses)
        lesson.weight = add_to_template(step, &wearer.usual)
    elif lesson.slice == 1:
        restyle(shapes, &wearer.style, &step.swing, lesson.weight)
    elif phase < 0:
        for i in range(SAMPLES):
            moment = &step.moments[(2 * i + 1) * step.count // (2 * SAMPLES)]
            outcome = outcome_of(step, moment)
            if moment.matched.steps > 1:
                accumulate(wearer.moments, &moment.matched, &outcome, lesson.weight / SAMPLES)
    else:
        pelvis = step.moments[0].matched.has_pelvis != 0
        for i in range(1 + pelvis):
            fade(wearer.moments, i, phase)
        solve(population, wearer.moments, pelvis, phase, wearer.slopes)
    lesson.slice += 1
    if phase == PHASES - 1:
        lesson.step = NULL


cdef void note_miss(const Step* step, Misses* misses) noexcept nogil:
    cdef const Moment* moment = &step.moments[step.count // 2]
    cdef Outcome outcome = outcome_of(step, moment)
    cdef int axis
    for axis in range(2 * (moment.matched.steps > 0)):
        misses.last[axis] = min(max(outcome.landing[axis] - moment.usual[0].landing[axis], -WORST),
                                WORST)
        if misses.mean[axis] == 0:
            misses.mean[axis] = WORST / 6
        misses.mean[axis] += RECENT * (fabsf(misses.last[axis]) - misses.mean[axis])
        misses.mean[axis] = max(misses.mean[axis], STEADIEST[axis])
