# Tells the next sample of a stream from a duplicate, a straggler and a sender that started again.
#
# The sender's time decides, because counters wrap, start again, or are left constant. Older samples
# are dropped, until enough arrive in a row, and in order, to show that they are the stream now.

cdef enum:
    OLD = 0
    NEXT = 1
    RESTARTED = 2
    HELD = 3                    # the newest again, more often than a network repeats a datagram

cdef enum:
    RUN_AFTER_LONG_STEP = 2     # samples that confirm a step back of over a second
    RUN_AFTER_SHORT_STEP = 6    # a shorter step may be the network's reordering
    MOST_REPEATS = 3            # MVN's two pose types, each duplicated on the way

cdef struct StreamOrder:        # all zero before the first sample
    bint started
    double time, sequence       # of the newest sample accepted
    int run                     # older samples in a row since then, each later than the last
    double run_time
    int repeats                 # of the newest sample, up to MOST_REPEATS


cdef inline int place(StreamOrder* order, double time, double sequence) noexcept nogil:
    """A new sequence number with the same time is passed on: the core names a stuck clock."""
    cdef int result = NEXT
    if order.started and time == order.time and sequence == order.sequence:
        if order.repeats == MOST_REPEATS:
            return HELD
        order.repeats += 1
        return OLD
    if order.started and time < order.time:
        if order.run == 0 or time != order.run_time:
            order.run = order.run + 1 if time > order.run_time else 1
        order.run_time = time
        if order.run < (RUN_AFTER_LONG_STEP if order.time - time > 1 else RUN_AFTER_SHORT_STEP):
            return OLD
        result = RESTARTED
    order.started, order.time, order.sequence = True, time, sequence
    order.run = order.repeats = 0
    return result
