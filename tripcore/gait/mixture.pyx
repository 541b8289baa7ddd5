"""Runs the network. mixture_training.py fits it."""

from libc.math cimport INFINITY, expf, logf
from libc.string cimport memcpy, memset

from tripcore.gait.context cimport CONTEXT, OUTCOME, Outcome
from tripcore.gait.geometry cimport Frame, covariance_out_of_frame, frame_for, out_of_frame
from tripcore.gait.template cimport ANKLE_DEVIATIONS
from tripcore.simd cimport floats_in, floats_out, vectorised

cdef float LEVEL = 0.02         # m; a rise of less is the feed's drift, and shrinks to nothing


cdef void gather_inputs(const Context* context, const Moment* moment, const Misses* misses,
                        float* inputs) noexcept nogil:
    cdef float* rest = inputs + CONTEXT + ANKLE_DEVIATIONS
    cdef float known = moment.matched.steps / (moment.matched.steps + 2), novelty = 0
    cdef int i
    memcpy(inputs, context, sizeof(Context))
    for i in range(ANKLE_DEVIATIONS):
        inputs[CONTEXT + i] = min(max(moment.matched.deviation[i], -0.3), 0.3)
        novelty += inputs[CONTEXT + i] ** 2
    memcpy(rest, moment.usual, sizeof(Outcome))
    rest[OUTCOME:INPUTS - CONTEXT - ANKLE_DEVIATIONS] = [
        moment.usual[1].landing[0], moment.usual[1].landing[1], moment.usual[2].landing[0],
        moment.usual[2].landing[1], known, logf(1 + 400 * novelty), moment.matched.nearness,
        misses.last[0], misses.last[1], logf(1 + 100 * misses.mean[0]),
        logf(1 + 100 * misses.mean[1]), 1]


cdef inline void add_layer(floats_in units, float least, floats_in rows, Py_ssize_t width,
                           floats_out sums) noexcept nogil:
    """Of the units above `least`. Most rectified ones are off, so their rows are never read."""
    cdef float values[HIDDEN + 4]
    cdef const float* active[HIDDEN + 4]
    cdef Py_ssize_t count = 0, i
    for i in range(HIDDEN):
        values[count], active[count] = units[i], rows + i * width
        count += units[i] > least
    for i in range(count, count + 4):
        values[i], active[i] = 0, rows
    active[(count + 3) & ~3], i = NULL, 0
    while active[i]:  # GCC would fuse a counted loop with the inner one, and lose its vectors
        add_rows(&values[i], active[i], active[i + 1], active[i + 2], active[i + 3], width, sums)
        i += 4


cdef inline void add_rows(floats_in by, floats_in first, floats_in second, floats_in third,
                          floats_in fourth, Py_ssize_t width, floats_out sums) noexcept nogil:
    """Four at a time, since storing a sum costs as much as adding a row."""
    cdef Py_ssize_t j
    for j in range(width):
        sums[j] = (sums[j] + by[0] * first[j] + by[1] * second[j] + by[2] * third[j]
                   + by[3] * fourth[j])


cdef vectorised forward(const Network* network, const float* inputs, float* answers,
                        float* shared) noexcept nogil:
    cdef float first[HIDDEN]
    cdef float second[HIDDEN]
    memset(first, 0, sizeof(first))
    memset(shared, 0, LINEAR * sizeof(float))
    memcpy(second, network.second_bias, sizeof(second))
    memcpy(answers, network.last_bias, sizeof(Answers))
    add_layer(inputs, -INFINITY, network.linear[0], LINEAR, shared)
    add_layer(inputs, -INFINITY, network.first[0], HIDDEN, first)
    add_layer(first, 0, network.second[0], HIDDEN, second)
    add_layer(second, 0, network.last[0], ANSWERS, answers)


cdef void predict(const Network* network, const float* inputs, const Moment* moment,
                  Mixture* out) noexcept nogil:
    cdef Answers answers
    cdef float shared[LINEAR]
    cdef float trust[3]
    cdef float total = 0
    cdef Guess* guess
    cdef int kind, i
    forward(network, inputs, <float*>&answers, shared)
    out.likeliest, out.has_pelvis = 0, moment.cues.has_pelvis
    for kind in range(MANOEUVRES):
        if answers.logits[kind] > answers.logits[out.likeliest]:
            out.likeliest = kind
        for i in range(<int>(sizeof(answers.components[0].swings) // sizeof(float))):
            (<float*>&answers.components[kind])[i] += shared[i]
    for kind in range(MANOEUVRES):
        out.probabilities[kind] = expf(answers.logits[kind] - answers.logits[out.likeliest])
        total += out.probabilities[kind]
    for i in range(3):
        trust[i] = (moment.matched.steps > 0) / (1 + expf(-answers.trust[i]))
    for i in range(MAX_SWINGS):
        guess = &answers.components[GO_ON].swings[i]
        lean_on(&moment.usual[i], trust[2 if i else 0], trust[2 if i else 1], guess)
    for kind in range(MANOEUVRES):
        out.probabilities[kind] /= total
        lay_out(&answers.components[kind], moment, 1 - trust[0] * (kind == GO_ON),
                out.landings[kind])


cdef inline void lean_on(const Outcome* usual, float trust, float trust_outward,
                         Guess* guess) noexcept nogil:
    guess.landing[0] += trust * (usual.landing[0] - guess.landing[0])
    guess.landing[1] += trust_outward * (usual.landing[1] - guess.landing[1])
    guess.landing_in += trust * (usual.landing_in - guess.landing_in)
    guess.swing_time += trust * (usual.swing_time - guess.swing_time)


cdef void lay_out(const Component* component, const Moment* moment, float doubt,
                  Landing* landings) noexcept nogil:
    cdef double[3] spot = [0, 0, 0]
    cdef double ground[3]
    cdef double time = moment.time
    cdef const Guess* guess
    cdef int i, axis
    for i in range(MAX_SWINGS):
        guess = &component.swings[i]
        for axis in range(2):
            spot[axis] += min(max(guess.landing[axis], -2.5), 2.5)
            landings[i].heading[axis] = moment.frame.heading[axis]
        for axis in range(3):
            landings[i].variance[axis] = expf(2 * min(max(component.log_spread[i][axis], -6), 0))
        out_of_frame(&moment.frame, spot, ground)
        time += min(max(guess.landing_in, 0.25 if i else 0), 1.5)
        landings[i].spot[:] = [ground[0], ground[1]]
        landings[i].time, landings[i].doubt = time, doubt
        landings[i].swing_time = min(max(guess.swing_time, 0.2), 1.5)
        landings[i].rise = min(max(guess.rise, -0.6), 0.6)
        landings[i].rise *= guess.rise ** 4 / (guess.rise ** 4 + LEVEL ** 4)


cdef void spread_about(const Network* network, const Mixture* mixture, int swing, float widening,
                       double[3][3] out) noexcept nogil:
    cdef const Landing* centre = &mixture.landings[mixture.likeliest][swing]
    cdef const Landing* other
    cdef Frame axes = frame_for(0, [0, 0, 0], centre.heading[0], centre.heading[1])
    cdef double[3] variance = [0, 0, 0]
    cdef double x, y, along, across, both = 0
    cdef int kind
    for kind in range(MANOEUVRES):
        other = &mixture.landings[kind][swing]
        x, y = other.spot[0] - centre.spot[0], other.spot[1] - centre.spot[1]
        along = x * axes.heading[0] + y * axes.heading[1]
        across = y * axes.heading[0] - x * axes.heading[1]
        variance[0] += mixture.probabilities[kind] * (other.variance[0] + along * along)
        variance[1] += mixture.probabilities[kind] * (other.variance[1] + across * across)
        variance[2] += mixture.probabilities[kind] * (
            other.variance[2] + (other.rise - centre.rise) ** 2)
        both += mixture.probabilities[kind] * along * across
    x = expf(widening + network.widening[0] + network.widening[1] * logf(variance[0] + variance[1])
             + network.widening[2] * mixture.has_pelvis)
    covariance_out_of_frame(&axes, x * variance[0], x * variance[1], x * both, variance[2], out)
