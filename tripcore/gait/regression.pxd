# How a deviation from the template moves the landing: a joint Gaussian at each of a few times
# before it.
#
# The population's second moments count as so many steps, the wearer's own are added to them, and
# the slopes are solved anew. Index 0 is for a feed of ankles alone, and 1 for one with a pelvis.
from tripcore.gait.context cimport Outcome
from tripcore.gait.template cimport DEVIATIONS, Match

cdef enum:
    PHASES = 7
    OUTPUTS = 12                # three Outcomes
    COLUMNS = 32                # the deviations, then the lead foot's Outcome less the template's

ctypedef float Moments[2][PHASES][DEVIATIONS][COLUMNS]
ctypedef float Slopes[2][PHASES][DEVIATIONS][OUTPUTS]

cdef struct Regression:         # the population's
    Moments moments
    Slopes slopes               # those for the later two swings are never relearned

# Adds what the deviation foretells to the template's outcomes.
cdef void regress(Slopes slopes, const Match* matched, Outcome* out) noexcept nogil
cdef void accumulate(Moments own, const Match* matched, const Outcome* outcome,
                     float weight) noexcept nogil
cdef void fade(Moments own, int has_pelvis, int phase) noexcept nogil
cdef void solve(const Regression* population, Moments own, int has_pelvis, int phase,
                Slopes slopes) noexcept nogil
