# When a verdict leaves: once in each 1/60 s slot, on a sample's arrival or else at the slot's end.
#
# Deadlines are absolute, so they do not drift. Each arrival pulls the slots a little, to put it in
# the middle of one: a 60 Hz stream is then answered at once despite half a period of jitter. For a
# stream at another rate the pulls cancel. Times are seconds on the host's clock.
from libc.stdint cimport uint64_t


cdef class Slots:
    cdef readonly double deadline       # the end of the first slot that has no verdict yet
    cdef readonly uint64_t missed       # slots that passed with none
    cdef double last_arrival
    cdef double pull                    # s by which the next deadline should move

    # Whether a verdict must leave now. If so, the slot counts as answered.
    cdef bint claim(self, double now, bint sample_arrived) noexcept nogil
    # When the next sample of a 60 Hz stream is expected.
    cdef double middle(self) noexcept nogil
