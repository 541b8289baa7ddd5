"""Fits the paper's ProMP and tunes its observation noise."""

from libc.string cimport memset

from tripcore.gait.forecast cimport PATH_POINTS
from tripcore.gait.geometry cimport length
from tripcore.gait.promp cimport BASIS, basis_at, condition, tabulate

cdef double[NOISES] CANDIDATES = [1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1.0]
cdef double WANDER = 0.005      # m of random walk over a swing, so identical swings still react
cdef int TRIAL_POINTS = 10      # a trial sees this many points, and each counts for several samples
cdef double RATE = 60           # Hz at which the predictor conditions


cdef void estimate(const Lesson* lesson, int side, int left_out, Primitive* out) noexcept nogil:
    """The sample mean for one foot, and the covariance of both about their own means."""
    cdef double means[2][WEIGHTS]
    cdef double deviation[WEIGHTS]
    cdef int[2] counts = [0, 0]
    cdef int swing, foot, i, j
    cdef double share
    memset(means, 0, sizeof(means))
    memset(out, 0, sizeof(Primitive))
    for swing in range(lesson.count):
        if swing != left_out:
            foot = lesson.swings[swing].side != 0
            counts[foot] += 1
            share = 1.0 / counts[foot]
            for i in range(WEIGHTS):
                means[foot][i] += share * (lesson.swings[swing].weights[i] - means[foot][i])
    share = 1.0 / max(max(counts[0] - 1, 0) + max(counts[1] - 1, 0), 1)
    for swing in range(lesson.count):
        if swing != left_out:
            foot = lesson.swings[swing].side != 0
            for i in range(WEIGHTS):
                deviation[i] = lesson.swings[swing].weights[i] - means[foot][i]
            for i in range(WEIGHTS):
                for j in range(WEIGHTS):
                    out.covariance[i][j] += share * deviation[i] * deviation[j]
    for i in range(WEIGHTS):
        out.mean[i] = means[side if counts[side] else 1 - side][i]
        for j in range(i - i % BASIS, i - i % BASIS + BASIS):
            out.covariance[i][j] += WANDER * WANDER * (1 + min(i, j) % BASIS) / BASIS
    tabulate(out)


cdef void fit(Lesson* lesson) noexcept nogil:
    cdef int i
    lesson.duration = 0
    for i in range(lesson.count):
        lesson.duration += lesson.swings[i].duration / lesson.count
    for i in range(2):
        estimate(lesson, i, -1, &lesson.priors[i])
    memset(lesson.misses, 0, sizeof(lesson.misses))
    lesson.noise, lesson.trials, lesson.ready = CANDIDATES[2], 0, True


cdef bint tuned(const Lesson* lesson) noexcept nogil:
    return not lesson.ready or lesson.count < 3 or lesson.trials == NOISES * lesson.count


cdef void tune(Lesson* lesson) noexcept nogil:
    if tuned(lesson):
        return
    cdef int candidate = lesson.trials % NOISES, left_out = lesson.trials // NOISES, best = 0, i
    cdef const Demonstration* swing = &lesson.swings[left_out]
    cdef double seen = lesson.duration - 0.3  # s: until just before the landing
    cdef double noise = CANDIDATES[candidate] * TRIAL_POINTS / (max(seen, 0.1) * RATE), elapsed
    cdef double spot[3]
    cdef double point[3]
    cdef Primitive primitive
    estimate(lesson, swing.side != 0, left_out, &primitive)
    position(swing, 1, spot)
    for i in range(TRIAL_POINTS):
        elapsed = max(seen, 0.1) * (i + 1) / TRIAL_POINTS
        position(swing, min(elapsed / swing.duration, 1), point)
        condition(&primitive, min(elapsed / lesson.duration, 1), point, noise, &primitive)
        lesson.misses[candidate] += length(primitive.path[0][PATH_POINTS - 1] - spot[0],
                                           primitive.path[1][PATH_POINTS - 1] - spot[1])
    lesson.trials += 1
    if tuned(lesson):
        for i in range(NOISES):
            if lesson.misses[i] < lesson.misses[best]:
                best = i
        lesson.noise = CANDIDATES[best]


cdef void position(const Demonstration* swing, double phase, double* out) noexcept nogil:
    cdef double phi[BASIS]
    cdef int axis, k
    basis_at(phase, phi)
    for axis in range(3):
        out[axis] = 0
        for k in range(BASIS):
            out[axis] += phi[k] * swing.weights[axis * BASIS + k]
