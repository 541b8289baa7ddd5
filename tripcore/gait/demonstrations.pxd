# The paper's training set: one walker's first 20 swings, and the ProMP that they give.
#
# A swing runs from its lift to its landing spot, relative to its start, in the walker's heading.
# The right foot's are mirrored, so both feet share one covariance; each keeps its own mean.
from tripcore.gait.promp cimport WEIGHTS, Primitive

cdef enum:
    DEMONSTRATIONS = 20
    NOISES = 6                  # candidates for Σ₀

cdef struct Demonstration:      # nothing but doubles: a row of Profile.swings
    double side
    double duration             # s
    double weights[WEIGHTS]

cdef struct Lesson:
    int count
    Demonstration swings[DEMONSTRATIONS]
    bint ready                  # the rest has been fitted
    double duration             # s, the mean
    double noise                # m², Σ₀ on each axis
    Primitive priors[2]
    int trials                  # of Σ₀ so far, each one candidate on one left-out swing
    double misses[NOISES]

# Fit the ProMP to the swings so far (one or more), and begin to tune Σ₀.
cdef void fit(Lesson* lesson) noexcept nogil
# One trial of Σ₀, if any is left. The last one adopts the best.
cdef void tune(Lesson* lesson) noexcept nogil
cdef bint tuned(const Lesson* lesson) noexcept nogil
