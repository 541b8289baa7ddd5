# One foot's next swing, as the exoskeleton means to make it. Metres and seconds.
from libc.stdint cimport int32_t, uint32_t

cdef enum:
    NO_FOOT = -1                # Plan.foot of a cancellation

cdef struct Plan:
    int32_t foot                # LEFT, RIGHT or NO_FOOT
    uint32_t number             # chosen by the sender, from 1, and given back in verdicts
    double length               # of the ankle ahead of the other one, along the feet's heading
    double duration
    double clearance            # the sole's greatest height above the higher footprint
    double width                # change of the feet's present spacing, to the left
    double rise                 # of the ankle above the other one


# The first value that no leg can make, counted from 1 in the order above; or 0.
cdef int impossible_value(const Plan* plan) noexcept nogil
