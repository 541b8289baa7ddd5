cimport cython
from libc.math cimport INFINITY, floor

cdef double PERIOD = 1 / 60.0
cdef double GAIN = 0.1
cdef double STRONGEST_PULL = 0.02 * PERIOD  # so the rate is always within 2% of 60 Hz
cdef double SILENCE = 0.25  # s; a sample after it starts a new stream, whose phase is taken at once


@cython.final
cdef class Slots:
    def __init__(self):
        self.deadline = self.last_arrival = -INFINITY

    cdef bint claim(self, double now, bint sample_arrived) noexcept nogil:
        if self.deadline == -INFINITY:  # the first slot ends at once
            self.deadline = now
        cdef double overdue = floor((now - self.deadline) / PERIOD)
        cdef double phase
        if overdue > 0:
            self.missed += <uint64_t>overdue
            self.deadline += overdue * PERIOD
        if sample_arrived:
            if now - self.last_arrival > SILENCE:
                self.deadline = now + PERIOD / 2
            elif now - self.last_arrival > PERIOD / 2:  # a faster stream fills every slot anyway
                phase = (now - self.deadline) / PERIOD
                self.pull += GAIN * PERIOD * (phase - floor(phase) - 0.5)
            self.last_arrival = now
        if now < self.deadline - (PERIOD if sample_arrived else 0):
            return False
        self.deadline += PERIOD + min(max(self.pull, -STRONGEST_PULL), STRONGEST_PULL)
        self.pull = 0
        return True

    cdef double middle(self) noexcept nogil:
        return self.deadline - PERIOD / 2

    def __call__(self, now, sample_arrived):
        return self.claim(now, sample_arrived)
