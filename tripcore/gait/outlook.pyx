"""Blends the habit's prediction with the network's.

The constants were chosen on the recorded walks, each scored with a prior fitted without its person.
"""

from libc.math cimport expf

from tripcore.gait.context cimport OUTCOME
from tripcore.gait.geometry cimport out_of_frame
from tripcore.gait.habit cimport ANKLE_DEVIATIONS, Recollection
from tripcore.gait.network cimport INPUTS, evaluate, gather_inputs
from tripcore.gait.regression cimport OUTPUTS, regress

cdef float NOVEL = 0.21         # m of deviation from the habit, in all, at which it halves in worth
cdef float SHORT_STRIDE = 0.8   # m, below which a smaller deviation is novel
cdef float DISAGREEMENT = 0.1   # m
cdef float HABIT_SCALE = 1.3    # variance on a new walker, against that on the prior's own
cdef float NETWORK_SCALE = 2.4  # ... and against the square of the network's Laplace scale


cdef void look_ahead(const Prior* prior, Walker* walker, Moment* moment, float shock,
                     bint assisted, Landing[MAX_SWINGS] landings) noexcept nogil:
    cdef float inputs[INPUTS]
    cdef float mean[OUTPUTS]
    cdef float variance[OUTPUTS]
    cdef float scatter[2]
    cdef float[2] total = [shock, shock]
    cdef double[3] spot = [0, 0, 0]
    cdef double ground[3]
    cdef double time = moment.time
    cdef float doubt = 1
    cdef const float* outcome
    cdef int i, axis
    gather_inputs(&moment.context, &moment.recalled, inputs)
    evaluate(&prior.network, inputs, mean, variance)
    for i in range(OUTPUTS):
        variance[i] *= NETWORK_SCALE
    if moment.recalled.steps > 0:
        doubt = blend(prior, walker, &moment.recalled, assisted, mean, variance)
    for axis in range(2):
        moment.landing[axis], moment.variance[axis] = mean[axis], variance[axis]
        # What was found of this walker's scatter was found mostly in steady walking.
        scatter[axis] = walker.learned.scatter[axis]
        scatter[axis] = expf(max(scatter[axis], (1 - doubt) * scatter[axis]))
    for i in range(MAX_SWINGS):
        outcome = &mean[i * OUTCOME]
        for axis in range(2):
            spot[axis] += min(max(outcome[axis], -2.5), 2.5)
            total[axis] += scatter[axis] * variance[i * OUTCOME + axis]
            landings[i].variance[axis] = total[axis]
            landings[i].heading[axis] = moment.frame.heading[axis]
        out_of_frame(&moment.frame, spot, ground)
        time += min(max(outcome[2], 0.25 if i else 0), 1.5)
        landings[i].spot[:] = [ground[0], ground[1]]
        landings[i].time, landings[i].doubt = time, doubt
        landings[i].swing_time = min(max(outcome[3], 0.2), 1.5)


cdef float blend(const Prior* prior, Walker* walker, const Recollection* recalled, bint assisted,
                 float* mean, float* variance) noexcept nogil:
    """Mix the habit's prediction into the network's. Returns the share left to the network."""
    cdef float usual[OUTPUTS]
    cdef float usual_variance[OUTPUTS]
    cdef float novelty = 0, widening, steady, apart, strain, against_habit, against_network, doubt
    cdef int i
    cdef float stride = walker.learned.habit.pace[0]
    cdef float novel = NOVEL * min(max(stride / SHORT_STRIDE, 0.4), 1)
    regress(&prior.regression, walker.slopes, recalled, usual, usual_variance)
    for i in range(ANKLE_DEVIATIONS):
        novelty += recalled.deviation[i] ** 2 / (novel * novel)
    novelty = min(novelty, 100)
    widening = 1 + 4 / (recalled.steps + 0.001) + novelty * novelty * novelty
    widening *= max(stride, 1) ** 2  # the prior's long walks are slow; errors grow with the stride
    steady = usual_variance[0] + usual_variance[1]
    # The two disagree far more when a step is pushed or goes wrong than when the network errs.
    apart = (mean[0] - usual[0]) ** 2 + (mean[1] - usual[1]) ** 2
    strain = apart / (DISAGREEMENT * DISAGREEMENT)
    against_habit = widening * steady + apart * (
        0.15 * novelty + strain * (3 if assisted else 0.03 * strain))
    # The network's errors on a new walker repeat from step to step, and it cannot know that.
    against_network = 4 * (variance[0] + variance[1]) + 1.5 * steady + 0.03 ** 2
    doubt = against_habit / (against_habit + against_network)
    for i in range(OUTPUTS):
        apart = mean[i] - usual[i]
        mean[i] = usual[i] + doubt * apart
        # In a turn or a stop the network is less right than it thinks, so it counts double.
        variance[i] *= doubt * (doubt + (1 if i < OUTCOME else doubt))
        variance[i] += (1 - doubt) * ((1 - doubt) * widening * HABIT_SCALE * usual_variance[i]
                                      + 0.5 * doubt * apart * apart)
    return doubt
