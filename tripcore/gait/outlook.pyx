"""Blends the habit's prediction with the network's."""

from libc.math cimport expf

from tripcore.gait.context cimport OUTCOME
from tripcore.gait.geometry cimport out_of_frame
from tripcore.gait.habit cimport ANKLE_DEVIATIONS
from tripcore.gait.network cimport INPUTS, evaluate, gather_inputs
from tripcore.gait.regression cimport OUTPUTS, regress

cdef float[12] K = [1, 0.05, 1, 0.1, 1.3, 3, 0.3, 1, 1, 0, 0, 0]


def tune(values):
    for i, v in values.items():
        K[i] = v


cdef void look_ahead(const Prior* prior, Walker* walker, Moment* moment, float shock,
                     Landing[MAX_SWINGS] landings) noexcept nogil:
    cdef float inputs[INPUTS]
    cdef float mean[OUTPUTS]
    cdef float variance[OUTPUTS]
    cdef float usual[OUTPUTS]
    cdef float usual_variance[OUTPUTS]
    cdef float scatter[2]
    cdef float[2] total = [0, 0]
    cdef double[3] spot = [0, 0, 0]
    cdef double ground[3]
    cdef double time = moment.time
    cdef float doubt = 1, novelty = 0, widening, apart, steady
    cdef const float* outcome
    cdef int i, axis
    gather_inputs(&moment.context, &moment.recalled, inputs)
    evaluate(&prior.network, inputs, mean, variance)
    for i in range(OUTPUTS):
        variance[i] *= K[5]
    if moment.recalled.steps > 0:
        regress(&prior.regression, walker.slopes, &moment.recalled, usual, usual_variance)
        for i in range(ANKLE_DEVIATIONS):
            novelty += moment.recalled.deviation[i] ** 2 / ANKLE_DEVIATIONS
        novelty /= K[1] * K[1]
        apart = (mean[0] - usual[0]) ** 2 + (mean[1] - usual[1]) ** 2
        widening = 1 + K[0] / moment.recalled.steps + novelty * (K[2] + novelty)
        steady = widening * (usual_variance[0] + usual_variance[1])
        doubt = steady / (steady + K[7] * (variance[0] + variance[1]) + K[8] * 1e-3)
        doubt = doubt * (1 - K[3]) + K[3] * doubt * doubt
        for i in range(OUTPUTS):
            apart = mean[i] - usual[i]
            mean[i] = usual[i] + doubt * apart
            variance[i] = ((1 - doubt) ** 2 * widening * usual_variance[i] * K[4]
                           + doubt * variance[i] + K[6] * doubt * (1 - doubt) * apart * apart)
    for axis in range(2):
        moment.landing[axis], moment.variance[axis] = mean[axis], variance[axis]
        scatter[axis] = expf(walker.learned.scatter[axis])
    for i in range(MAX_SWINGS):
        outcome = &mean[i * OUTCOME]
        for axis in range(2):
            spot[axis] += min(max(outcome[axis], -2.5), 2.5)
            total[axis] += scatter[axis] * variance[i * OUTCOME + axis] + shock
            landings[i].variance[axis] = total[axis]
            landings[i].heading[axis] = moment.frame.heading[axis]
        out_of_frame(&moment.frame, spot, ground)
        time += min(max(outcome[2], 0.25 if i else 0), 1.5)
        landings[i].spot[:] = [ground[0], ground[1]]
        landings[i].time, landings[i].doubt = time, doubt
        landings[i].swing_time = min(max(outcome[3], 0.2), 1.5)
