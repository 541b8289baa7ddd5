# Motion that is not forward walking on a floor: running, stairs and walking backwards. Each is
# noticed within a step, and held until the wearer has had time to take a plain one. A single hop
# is unpredictable only until it is clear that no second one follows.
from tripcore.gait.steps cimport StepFollower

cdef struct Oddities:
    double last_time
    float flight                # s with both feet moving fast, fading
    double took_off             # when the first flight of this run began
    double held_until

# Call after each sample. Returns whether the motion is unpredictable.
cdef bint is_odd(Oddities* oddities, StepFollower follower) noexcept nogil
