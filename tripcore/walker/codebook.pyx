"""Learning vector quantisation (Kohonen's LVQ1) of four features."""

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from tripcore.simd cimport floats_in, vectorised

import numpy as np

cdef enum:
    FEATURES = 4

cdef double FIRST_RATE = 0.03       # of learning; it falls evenly to zero


cdef vectorised find_nearest(floats_in words, Py_ssize_t size, floats_in point,
                             int32_t* nearest) noexcept nogil:
    # Positive floats sort as their bits do, so one integer minimum finds distance and index.
    cdef int64_t word, least = 0x7fffffffffffffff
    cdef int32_t bits
    cdef float distance, gap
    cdef int feature
    for word in range(size):
        distance = 0
        for feature in range(FEATURES):
            gap = words[feature * size + word] - point[feature]
            distance += gap * gap
        memcpy(&bits, &distance, sizeof(bits))
        least = min(least, <int64_t>(bits & 0x7fffffff) << 32 | word)
    nearest[0] = <int32_t>(least & 0x7fffffff)


cdef class Codebook:
    """Codewords start on randomly chosen points, shared evenly among the labels."""

    cdef float[:, ::1] words        # [feature, word]

    def __init__(self, points, labels, int size):
        random = np.random.default_rng(0)
        order = random.permutation(len(points))
        cdef const float[:, ::1] shuffled = checked(points[order])
        cdef const int64_t[::1] owners = labels[order].astype(np.int64)
        by_label = np.argsort(owners, kind="stable")
        _, firsts, counts = np.unique(np.sort(owners), return_index=True, return_counts=True)
        rank = np.arange(len(order)) - np.repeat(firsts, counts)
        chosen = by_label[np.argsort(rank, kind="stable")[:max(size, 1)]]
        self.words = np.ascontiguousarray(np.asarray(shuffled)[chosen].T)
        cdef const int64_t[::1] word_owners = np.asarray(owners)[chosen]
        cdef Py_ssize_t i, point, feature, lessons = 40 * len(chosen)
        cdef int32_t word
        cdef double rate
        for i in range(lessons):
            point = i % shuffled.shape[0]
            find_nearest(&self.words[0, 0], self.words.shape[1], &shuffled[point, 0], &word)
            rate = FIRST_RATE * (1 - i / <double>lessons)
            if word_owners[word] != owners[point]:
                rate = -rate
            for feature in range(FEATURES):
                self.words[feature, word] += rate * (
                    shuffled[point, feature] - self.words[feature, word])

    @property
    def codewords(self):
        return np.array(self.words).T

    def symbols(self, points):
        """The index of each point's nearest codeword."""
        cdef const float[:, ::1] rows = checked(points)
        array = np.empty(rows.shape[0], np.int32)
        cdef int32_t[::1] symbols = array
        cdef Py_ssize_t i
        for i in range(rows.shape[0]):
            find_nearest(&self.words[0, 0], self.words.shape[1], &rows[i, 0], &symbols[i])
        return array


cdef checked(points):
    if points.ndim != 2 or points.shape[1] != FEATURES or not len(points):
        raise ValueError(f"points must have shape (n, {FEATURES})")
    return np.ascontiguousarray(points, np.float32)
