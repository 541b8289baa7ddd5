"""Discrete left-right hidden Markov models: a state is either kept or left for the next."""

from libc.math cimport log
from libc.stdint cimport int32_t, int64_t

from tripcore.simd cimport doubles_in, doubles_out, vectorised

import numpy as np

from tripcore.errors import InputError

cdef enum:
    MOST_STATES = 32
    LANES = 8                       # models scored side by side
    RESCALE_EVERY = 8               # symbols: too few to underflow a double


cdef vectorised forward(doubles_in stay, doubles_in emit, const int32_t* symbols, Py_ssize_t length,
                        int states, Py_ssize_t alphabet, Py_ssize_t blocks,
                        doubles_out out) noexcept nogil:
    cdef double[MOST_STATES][LANES] alpha
    cdef double[LANES] arriving, total
    cdef const double* emitted
    cdef double held
    cdef Py_ssize_t block, t, state, lane
    for block in range(blocks):
        for lane in range(LANES):
            out[block * LANES + lane] = 0
            total[lane] = 1
        for state in range(states):
            for lane in range(LANES):
                alpha[state][lane] = 0
        for t in range(length):
            emitted = emit + (block * alphabet + symbols[t]) * states * LANES
            for lane in range(LANES):
                arriving[lane] = t == 0
            for state in range(states):
                for lane in range(LANES):
                    held = alpha[state][lane] * stay[(block * states + state) * LANES + lane]
                    total[lane] = alpha[state][lane] - held
                    alpha[state][lane] = (held + arriving[lane]) * emitted[state * LANES + lane]
                    arriving[lane] = total[lane]
            if t % RESCALE_EVERY == RESCALE_EVERY - 1 or t == length - 1:
                for lane in range(LANES):
                    total[lane] = 0
                for state in range(states):
                    for lane in range(LANES):
                        total[lane] += alpha[state][lane]
                for lane in range(LANES):
                    out[block * LANES + lane] += log(total[lane])
                if t < length - 1:
                    for state in range(states):
                        for lane in range(LANES):
                            alpha[state][lane] /= total[lane]


cdef int check_symbols(const int32_t[::1] symbols, Py_ssize_t alphabet) except -1:
    cdef Py_ssize_t i
    for i in range(symbols.shape[0]):
        if not 0 <= symbols[i] < alphabet:
            raise InputError(f"symbol {symbols[i]} is not in an alphabet of {alphabet}")
    return 0


cdef class HmmBank:
    """Many models, interleaved so that one pass over a sequence scores them all.

    `stay` (models, states) is the chance of keeping a state; `emit` is (models, states, symbols).
    """

    cdef const double[:, :, ::1] stay           # [block, state, lane]
    cdef const double[:, :, :, ::1] emit        # [block, symbol, state, lane]
    cdef double[::1] scores
    cdef object wanted                          # the scores of the lanes that hold a model

    def __init__(self, stay, emit):
        stay, emit = np.asarray(stay, float), np.asarray(emit, float)
        if emit.ndim != 3 or stay.shape != emit.shape[:2] or not emit.size:
            raise InputError("stay must be (models, states), and emit (models, states, symbols)")
        models, states = stay.shape
        if states > MOST_STATES:
            raise InputError(f"a model may have {MOST_STATES} states, not {states}")
        lanes = np.arange(models + -models % LANES).reshape(-1, LANES) % models
        self.stay = np.ascontiguousarray(stay[lanes].transpose(0, 2, 1))
        self.emit = np.ascontiguousarray(emit[lanes].transpose(0, 3, 2, 1))
        scores = np.empty(lanes.size)
        self.scores, self.wanted = scores, scores[:models]

    def score(self, const int32_t[::1] symbols not None):
        """The log-likelihood of one sequence under each model."""
        check_symbols(symbols, self.emit.shape[1])
        if symbols.shape[0] == 0:
            raise InputError("a sequence needs at least one symbol")
        forward(&self.stay[0, 0, 0], &self.emit[0, 0, 0, 0], &symbols[0], symbols.shape[0],
                self.stay.shape[1], self.emit.shape[1], self.stay.shape[0], &self.scores[0])
        return self.wanted.copy()


cdef struct Counts:                 # expected, over one pass of Baum-Welch
    double stays[MOST_STATES]
    double leaves[MOST_STATES]
    double* emits                   # [symbol][state]


cdef void count_sequence(const double* stay, const double* emit, int states,
                         const int32_t* symbols, Py_ssize_t length, double* alpha,
                         Counts* counts) noexcept nogil:
    """`alpha` is room for [length][states + 1]: the forward variables, then 1 / their scale."""
    cdef double[MOST_STATES] beta
    cdef double[MOST_STATES + 1] ahead
    cdef double total, arriving, held, moved
    cdef double* row
    cdef Py_ssize_t t, state
    for t in range(length):
        row, total, arriving = alpha + t * (states + 1), 0, t == 0
        for state in range(states):
            held = row[state - states - 1] if t else 0
            row[state] = (held * stay[state] + arriving) * emit[symbols[t] * states + state]
            arriving = held * (1 - stay[state])
            total += row[state]
        row[states] = 1 / total
        for state in range(states):
            row[state] *= row[states]
    ahead[states] = 0
    for t in range(length - 1, -1, -1):
        row = alpha + t * (states + 1)
        for state in range(states):
            beta[state] = 1
            if t < length - 1:
                held, moved = stay[state] * ahead[state], (1 - stay[state]) * ahead[state + 1]
                beta[state] = held + moved
                counts.stays[state] += row[state] * held
                counts.leaves[state] += row[state] * moved
            counts.emits[symbols[t] * states + state] += row[state] * beta[state]
        for state in range(states):
            ahead[state] = beta[state] * emit[symbols[t] * states + state] * row[states]


cdef void normalise(const Counts* counts, int states, Py_ssize_t alphabet, double pseudocount,
                    double* stay, double* emit) noexcept nogil:
    cdef double[MOST_STATES] totals
    cdef Py_ssize_t symbol, state
    for state in range(states):
        stay[state] = (counts.stays[state] + pseudocount) / (
            counts.stays[state] + counts.leaves[state] + 2 * pseudocount)
        totals[state] = alphabet * pseudocount
    stay[states - 1] = 1
    for symbol in range(alphabet):
        for state in range(states):
            totals[state] += counts.emits[symbol * states + state]
    for symbol in range(alphabet):
        for state in range(states):
            emit[symbol * states + state] = (
                counts.emits[symbol * states + state] + pseudocount) / totals[state]


def train(const int32_t[::1] symbols not None, const int64_t[::1] offsets not None, int states,
          int alphabet, int iterations, double pseudocount):
    """Baum-Welch on the sequences `symbols[offsets[i]:offsets[i + 1]]`. Returns stay and emit.

    It starts from each sequence divided evenly among the states. `pseudocount` is added to every
    count, so a state that no symbol reaches still has proper probabilities.
    """
    cdef Py_ssize_t i, t, state, length, sweep, longest = 0
    if not (0 < states <= MOST_STATES and alphabet > 0 and 1e-9 <= pseudocount <= 1e9):
        raise InputError(f"training needs 1 to {MOST_STATES} states and a pseudocount above zero")
    check_symbols(symbols, alphabet)
    for i in range(offsets.shape[0] - 1):
        if not 0 <= offsets[i] < offsets[i + 1] <= symbols.shape[0]:
            raise InputError("offsets must rise, and lie within the symbols")
        longest = max(longest, offsets[i + 1] - offsets[i])
    stay_array, emit_array = np.empty(states), np.empty((alphabet, states))
    cdef double[::1] stay = stay_array, alpha = np.empty(longest * (states + 1) + 1)
    cdef double[:, ::1] emit = emit_array, emits = np.empty((alphabet, states))
    cdef Counts counts
    counts.emits = &emits[0, 0]
    for sweep in range(max(iterations, 0) + 1):
        emits[:] = 0
        for state in range(states):
            counts.stays[state] = counts.leaves[state] = 0
        for i in range(offsets.shape[0] - 1):
            length = offsets[i + 1] - offsets[i]
            if sweep:
                count_sequence(&stay[0], &emit[0, 0], states, &symbols[offsets[i]], length,
                               &alpha[0], &counts)
            else:
                for t in range(length):
                    emits[symbols[offsets[i] + t], min(t, t * states // length)] += 1
        normalise(&counts, states, alphabet, pseudocount, &stay[0], &emit[0, 0])
    return stay_array, emit_array.T
