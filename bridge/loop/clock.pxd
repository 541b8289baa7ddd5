# Maps a sender's clock onto the host's, and notices when it does not run in real time. Seconds.
#
# The offset is the least (arrival - stamp) of the last moments: that of the sample that was held up
# least. So samples from a backlog keep their true age, while drift and pauses are followed.

cdef class SenderClock:
    cdef readonly int pace          # 1: far faster than real time; -1: far slower; else 0
    cdef readonly int last_fault    # the last pace that was not 0
    cdef bint started
    cdef double last_stamp, last_arrival
    cdef double window_opened
    cdef double least[2]            # offset, in this window and the one before
    cdef double backlog             # that the first samples may still make up, all at once
    cdef double ahead, behind       # time gained and lost lately, beyond what is tolerated

    # When the sample was taken, on the host's clock: never after its arrival.
    cdef double taken(self, double stamp, double arrival) noexcept nogil
    cdef void judge_pace(self, double stamp, double arrival) noexcept nogil
