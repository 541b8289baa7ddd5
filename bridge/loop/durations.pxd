# A histogram of durations in fixed memory, from 0.1 us to minutes, with bins at most 3% wide.
from libc.stdint cimport uint64_t

cdef enum:
    OCTAVES = 32
    BINS_PER_OCTAVE = 32


cdef class Durations:
    cdef readonly uint64_t count
    cdef readonly double worst          # s
    cdef uint64_t bins[OCTAVES * BINS_PER_OCTAVE]

    cdef void add(self, double seconds) noexcept nogil
