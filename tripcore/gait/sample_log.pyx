"""A ring of samples."""

from libc.math cimport fabs

from tripcore.gait.structs cimport aligned

import numpy as np

from tripcore.gait.layouts import LOGGED
from tripcore.gait.profile import KEPT_SAMPLES

cdef int64_t SIZE = 2 * KEPT_SAMPLES
cdef double SPACING = 0.015  # s

assert LOGGED.itemsize == sizeof(Logged)


cdef class SampleLog:
    def __init__(self, int profile_count):
        cdef unsigned char[::1] memory = aligned(SIZE * sizeof(Logged))
        self.memory, self.ring = memory.base, <Logged*>&memory[0]
        self.starts = np.zeros(profile_count, np.int64)

    def rows_of(self, int profile):
        """Oldest first."""
        numbers = np.arange(max(self.starts[profile], self.count - SIZE), self.count)
        rows = self.memory.view(LOGGED)[numbers % SIZE]
        return rows[rows["profile"] == profile]

    cdef void add(self, const Body* body, int profile) noexcept nogil:
        if self.count and fabs(body.time - self.ring[(self.count - 1) % SIZE].body.time) < SPACING:
            return
        self.ring[self.count % SIZE] = Logged(body[0], profile, [False, False])
        self.count += 1

    cdef void mark_assisted(self, int foot) noexcept nogil:
        if self.count > self.at_last_pause:
            self.ring[(self.count - 1) % SIZE].assisted[foot] = True

    cdef void pause(self) noexcept nogil:
        self.at_last_pause = self.count

    cdef void disown(self) noexcept nogil:
        cdef int64_t number
        for number in range(max(self.at_last_pause, self.count - SIZE), self.count):
            self.ring[number % SIZE].profile = -1

    cdef void forget(self, int profile) noexcept nogil:
        self.starts[profile] = self.count
