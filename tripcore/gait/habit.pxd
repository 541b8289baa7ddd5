# A walker's usual step: the mean context and outcome at each phase of it, for each foot.
#
# The phase is where the present context best matches the habit, so no duration is assumed. What is
# left over, the deviation, is what regression.pxd works on.
from tripcore.gait.context cimport Context, Outcome
from tripcore.gait.forecast cimport MAX_SWINGS

cdef enum:
    KNOTS = 16                  # evenly spaced in time over a step
    DEVIATIONS = 28             # the last 8 are the pelvis's
    ANKLE_DEVIATIONS = 20

cdef struct Knot:
    Context context
    Outcome outcome

cdef struct Habit:
    float steps[2]              # how many each foot's means stand for
    float pelvis_steps[2]
    float pace[2]               # the mean of Pace.values
    Knot knots[2][KNOTS]

cdef struct Pace:               # enough of a stride to tell an odd one, or a new speed; all in m
    float values[2]             # its length, and its swing time at 0.7 m/s
    float change                # squared distance from the strides before
    float turn                  # how far it veered from the last

cdef struct Recollection:
    float steps                 # behind it; 0: there is no habit yet, and the rest is zero
    float phase                 # 0 to 1
    float nearness              # of the landing, by the habit: from 0, 0.75 s before it, to 1
    float has_pelvis            # both the habit and the context have one
    float deviation[DEVIATIONS]
    Outcome outcomes[MAX_SWINGS]

cdef void recall(const Habit* habit, int lead, const Context* context,
                 Recollection* out) noexcept nogil
# How much a stride should count, 0 to 1. One that is like neither the habit nor those before it
# is a stumble or a turn, and leaves the habit as it is. One that is like those before but not
# the habit is a new way of walking, and the old one fades.
cdef float weigh(Habit* habit, const Pace* pace) noexcept nogil
cdef void absorb(Habit* habit, int lead, const Knot* knots, float weight) noexcept nogil
