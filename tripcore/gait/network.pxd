# A small neural network for what a habit cannot know: a stranger's first steps, starts, stops and
# turns. From the context it gives the three Outcomes, and how far off each is likely to be.
from tripcore.gait.context cimport Context
from tripcore.gait.habit cimport Recollection

cdef enum:
    INPUTS = 92
    HIDDEN = 96
    ANSWERS = 32                # 12 means, 12 logarithms of their scales, and padding

cdef struct Network:            # two rectified layers; the last layer also sees the inputs
    float first[INPUTS][HIDDEN]
    float second[HIDDEN][HIDDEN]
    float second_bias[HIDDEN]
    float last[INPUTS + HIDDEN][ANSWERS]

cdef void gather_inputs(const Context* context, const Recollection* recalled,
                        float* inputs) noexcept nogil
cdef void evaluate(const Network* network, const float* inputs, float* mean,
                   float* variance) noexcept nogil
