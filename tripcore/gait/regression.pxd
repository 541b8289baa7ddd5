# How a deviation from the habit moves the landing: a joint Gaussian at each of a few times
# before it.
#
# The population's second moments count as so many steps, the walker's own are added to them, and
# the slopes are solved anew. Index 0 is for a feed of ankles alone, and 1 for one with a pelvis.
from tripcore.gait.context cimport Outcome
from tripcore.gait.habit cimport DEVIATIONS, Recollection

cdef enum:
    PHASES = 7
    OUTPUTS = 12                # three Outcomes
    COLUMNS = 32                # the deviations, then the lead foot's Outcome less the habit's

ctypedef float Moments[2][PHASES][DEVIATIONS][COLUMNS]
ctypedef float Slopes[2][PHASES][DEVIATIONS][OUTPUTS]

cdef struct Regression:         # the population's
    Moments moments
    Slopes slopes               # those for the later two swings are never relearned
    float variance[2][PHASES][OUTPUTS]

# The three Outcomes, and their variances in steady walking.
cdef void regress(const Regression* population, Slopes slopes, const Recollection* recalled,
                  float* mean, float* variance) noexcept nogil
cdef void accumulate(Moments own, const Recollection* recalled, const Outcome* outcome,
                     float weight) noexcept nogil
cdef void fade(Moments own, int has_pelvis, int phase) noexcept nogil
cdef void solve(const Regression* population, Moments own, int has_pelvis, int phase,
                Slopes slopes) noexcept nogil
