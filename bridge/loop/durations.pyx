cimport cython
from libc.math cimport frexp, ldexp

cdef double SHORTEST = 1e-7


@cython.final
cdef class Durations:
    cdef void add(self, double seconds) noexcept nogil:
        cdef int octave
        cdef double fraction = 2 * frexp(max(seconds / SHORTEST, 1), &octave) - 1
        octave = min(octave, <int>OCTAVES) - 1
        self.bins[octave * BINS_PER_OCTAVE + <int>(fraction * BINS_PER_OCTAVE)] += 1
        self.count += 1
        self.worst = max(self.worst, seconds)

    def __call__(self, seconds):
        self.add(seconds)

    def quantile(self, double share):
        """The upper edge of the bin in which it lies, in seconds."""
        cdef uint64_t below = 0
        cdef int i
        for i in range(OCTAVES * BINS_PER_OCTAVE):
            below += self.bins[i]
            if below >= share * self.count:
                edge = 1 + (i % BINS_PER_OCTAVE + 1.0) / BINS_PER_OCTAVE
                return min(SHORTEST * ldexp(edge, i // BINS_PER_OCTAVE), self.worst)
        return self.worst

    def summary(self):
        return {"median": self.quantile(0.5), "p99": self.quantile(0.99), "worst": self.worst}
