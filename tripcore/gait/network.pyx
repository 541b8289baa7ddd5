"""Runs the network. network_training.py fits it."""

from libc.math cimport expf
from libc.string cimport memcpy

from tripcore.gait.context cimport CONTEXT, OUTCOME, Outcome
from tripcore.gait.habit cimport ANKLE_DEVIATIONS
from tripcore.gait.regression cimport OUTPUTS
from tripcore.simd cimport vectorised


cdef void gather_inputs(const Context* context, const Recollection* recalled,
                        float* inputs) noexcept nogil:
    """In the order of layouts.INPUTS."""
    cdef float* rest = inputs + CONTEXT + ANKLE_DEVIATIONS + OUTCOME
    cdef int i
    memcpy(inputs, context, sizeof(Context))
    for i in range(ANKLE_DEVIATIONS):
        inputs[CONTEXT + i] = min(max(recalled.deviation[i], -0.3), 0.3)
    memcpy(rest - OUTCOME, recalled.outcomes, sizeof(Outcome))
    rest[0], rest[1] = recalled.steps / (recalled.steps + 2), recalled.phase
    rest[2], rest[3] = recalled.nearness, 1


cdef vectorised forward(const Network* network, const float* inputs, float* answers) noexcept nogil:
    cdef float first[HIDDEN]
    cdef float second[HIDDEN]
    cdef float sums[2][ANSWERS]     # two, so that additions need not wait for each other
    cdef float seen[INPUTS + HIDDEN]
    cdef int i, j
    for j in range(HIDDEN):
        first[j], second[j] = 0, network.second_bias[j]
    for i in range(INPUTS):
        seen[i] = inputs[i]
        for j in range(HIDDEN):
            first[j] += inputs[i] * network.first[i][j]
    for j in range(HIDDEN):
        seen[INPUTS + j] = first[j] if first[j] > 0 else 0
    for i in range(HIDDEN):
        for j in range(HIDDEN):
            second[j] += seen[INPUTS + i] * network.second[i][j]
    for j in range(HIDDEN):
        seen[INPUTS + j] = second[j] if second[j] > 0 else 0
    for j in range(ANSWERS):
        sums[0][j] = sums[1][j] = 0
    for i in range(0, INPUTS + HIDDEN, 2):
        for j in range(ANSWERS):
            sums[0][j] += seen[i] * network.last[i][j]
            sums[1][j] += seen[i + 1] * network.last[i + 1][j]
    for j in range(ANSWERS):
        answers[j] = sums[0][j] + sums[1][j]


cdef void evaluate(const Network* network, const float* inputs, float* mean,
                   float* variance) noexcept nogil:
    cdef float answers[ANSWERS]
    cdef int i
    forward(network, inputs, answers)
    for i in range(OUTPUTS):
        mean[i] = answers[i]
        variance[i] = expf(2 * min(max(answers[OUTPUTS + i], -6), -0.5))
