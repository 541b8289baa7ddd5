# Motion that is not forward walking: running, and walking backwards. Each shows in every step, and
# is held until the wearer has had time to take a plain one. A single sign, as of a hop or of a foot
# that crosses over in a turn, holds only until it is clear that no second one follows.
from tripcore.gait.steps cimport StepFollower

cdef struct NonWalking:
    double last_time
    float flight                # s with both feet moving fast, fading
    double shown_at             # s, of the last sign
    bint repeated               # that sign followed another

# Call after each sample.
cdef bint is_not_walking(NonWalking* signs, StepFollower follower) noexcept nogil
