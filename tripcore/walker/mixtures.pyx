"""Densities of many Student's t distributions at once."""

from tripcore.simd cimport doubles_in, doubles_out, floats_in, vectorised

import numpy as np

cdef enum:
    SIZE = 30                       # of an outline
    FREEDOM = 20                    # degrees; with SIZE it makes the density a whole power
    LANES = 16                      # distributions worked side by side
    TERMS = SIZE * (SIZE + 3) // 2  # row by row: the mean, the Cholesky factor, 1 / its diagonal

TAIL = FREEDOM


cdef vectorised densities(floats_in terms, doubles_in weights, Py_ssize_t blocks, floats_in points,
                          Py_ssize_t count, doubles_out out) noexcept nogil:
    cdef float[SIZE][LANES] white
    cdef float[LANES] rest, distance
    cdef double[LANES] base, density
    cdef const float* term
    cdef Py_ssize_t block, point, row, column, lane
    for block in range(blocks):     # outermost, so that a block is fetched from memory once
        for point in range(count):
            term = terms + block * TERMS * LANES
            for lane in range(LANES):
                distance[lane] = 0
            for row in range(SIZE):
                for lane in range(LANES):
                    rest[lane] = points[point * SIZE + row] - term[lane]
                for column in range(row):
                    for lane in range(LANES):
                        rest[lane] -= term[(column + 1) * LANES + lane] * white[column][lane]
                for lane in range(LANES):
                    white[row][lane] = rest[lane] * term[(row + 1) * LANES + lane]
                    distance[lane] += white[row][lane] * white[row][lane]
                term += (row + 2) * LANES
            for lane in range(LANES):
                base[lane] = FREEDOM / (FREEDOM + <double>distance[lane])
                density[lane] = weights[block * LANES + lane]
            for _ in range((FREEDOM + SIZE) // 2):
                for lane in range(LANES):
                    density[lane] *= base[lane]
            for lane in range(LANES):
                out[(point * blocks + block) * LANES + lane] = density[lane]


cdef class Mixtures:
    """`shares` is (mixtures, parts); `means` and `covariances` add an outline's axes to that."""

    cdef const float[:, :, ::1] terms           # [block, term, lane]
    cdef const double[:, ::1] weights           # [block, lane]
    cdef Py_ssize_t mixtures, parts

    def __init__(self, shares, means, covariances):
        self.mixtures, self.parts = shares.shape
        factors = np.linalg.cholesky(covariances.reshape(shares.size, SIZE, SIZE))
        scales = 1 / np.diagonal(factors, axis1=1, axis2=2)
        rows = np.dstack([means.reshape(shares.size, SIZE), factors]).astype(np.float32)
        rows[:, range(SIZE), range(1, SIZE + 1)] = scales
        terms = rows[:, np.tri(SIZE, SIZE + 1, 1, bool)]
        lanes = np.arange(shares.size + -shares.size % LANES).reshape(-1, LANES) % shares.size
        self.terms = np.ascontiguousarray(terms[lanes].transpose(0, 2, 1))
        self.weights = (shares.ravel() * scales.prod(axis=1))[lanes]

    def log_densities(self, const float[:, ::1] points not None):
        """(points, mixtures), up to one constant."""
        if points.shape[1] != SIZE or not points.shape[0]:
            raise ValueError(f"points must have shape (n, {SIZE})")
        array = np.empty((points.shape[0], self.terms.shape[0] * LANES))
        cdef double[:, ::1] out = array
        with nogil:
            densities(&self.terms[0, 0, 0], &self.weights[0, 0], self.terms.shape[0],
                      &points[0, 0], points.shape[0], &out[0, 0])
        parts = array[:, :self.mixtures * self.parts].reshape(-1, self.mixtures, self.parts)
        return np.log(parts @ np.ones(self.parts) + 1e-300)
