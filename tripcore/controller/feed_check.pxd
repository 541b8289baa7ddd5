# Decides which samples of the feed to believe, and what is wrong with the feed.
from libc.stdint cimport uint32_t

from tripcore.body cimport Body

cdef enum Admission:
    REJECTED
    CONTINUES                   # the motion goes on from the last accepted sample
    BREAKS                      # accepted, but after a gap or a jump: what was known is void


cdef class FeedCheck:
    cdef bint started           # a sample was accepted
    cdef Body accepted          # the newest such sample
    cdef double accepted_at     # s, host clock, when it arrived
    cdef double accepted_taken  # ... when it was taken
    cdef double heard_at        # ... when any sample last arrived
    cdef double answered_time   # s, the sender's time of the newest sample, believed or not
    cdef Body suspect           # the newest sample that does not follow from `accepted`
    cdef bint doubting          # the newest samples follow from each other instead
    cdef double doubted_since   # s, the sender's time of the first of them
    cdef uint32_t fault         # why the newest samples are not believed

    # A sample that is `held` repeats the last one, as a block does that gets no new value.
    cdef Admission admit(self, const Body* body, bint held, double now, double taken) noexcept nogil
    cdef Admission doubt(self, const Body* body) noexcept nogil
    cdef uint32_t faults(self, double now) noexcept nogil
