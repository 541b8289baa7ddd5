# What the wearer's recent steps say of the next: which foot goes, whether it passes the other or
# closes beside it, how far, how long and how high. It starts as the population's.
from tripcore.gait.forecast cimport PATH_POINTS
from tripcore.stepping.footprints cimport Foot

cdef struct Estimate:           # of a value that scatters from step to step
    float mean
    float doubt                 # variance of the mean
    float scatter               # ... and of one step about it
    float count

cdef struct Shape:              # the mean of the swing's ProMP, from stirring to landing
    float progress[PATH_POINTS]     # share of the way; it never falls
    float height[PATH_POINTS]       # of the sole, as a share of its greatest
    float bow[PATH_POINTS]          # m outward of the straight way
    float doubt                     # 1 for a shape that is only assumed, falling toward 0

cdef struct Move:               # of one foot; m and rad, on the heading from which it started
    float along, across, turn

cdef struct Pattern:
    Estimate length             # m from the other ankle, of a step that passes it
    Estimate closing            # ... and of one that closes beside it
    Estimate veer               # rad to the left of the heading
    Estimate log_duration       # s
    Estimate clearance          # m, the sole's greatest height
    Shape shape
    float droop                 # m that the sole hangs under a flat foot's, with ankles alone
    float closes                # the probability that a trailing foot closes
    float left_leads            # ... and that the left one goes first from feet side by side
    bint repeats[2]             # the foot's last move was a turn, or a step aside or back
    Move last[2]


cdef void start_pattern(Pattern* pattern) noexcept nogil
# `foot` has just landed. `behind` is how far it had been behind the other ankle. The exoskeleton's
# changes to an `assisted` step are no part of the pattern, and nor is a step to another level.
cdef void learn_step(Pattern* pattern, const Foot* foot, int side, Move move, float behind,
                     bint shows_sole, bint assisted) noexcept nogil
# The standard deviation of the next step's value.
cdef float spread_of(const Estimate* estimate) noexcept nogil
# The place, in path points, at which the swing has gone that share of its way.
cdef float place_of(const Shape* shape, float progress) noexcept nogil


cdef inline float curve_at(const float* curve, float place) noexcept nogil:
    cdef int point = min(<int>place, PATH_POINTS - 2)
    return curve[point] + (place - point) * (curve[point + 1] - curve[point])


cdef inline float side_by_side() noexcept nogil:
    """Metres by which one ankle may be ahead of the other when the feet are closed."""
    return 0.08
