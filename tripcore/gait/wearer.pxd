# What is learned of the one who is walking, from each settled step, a small slice at a time so that
# no tick bears all of it. None of it is stored: a profile keeps the samples (profile.py).
from tripcore.gait.regression cimport Moments, Regression, Slopes
from tripcore.gait.shapes cimport Shapes, Style
from tripcore.gait.steps cimport Step
from tripcore.gait.template cimport Template

cdef struct Misses:             # of the template and its regression in mid-step: along and outward
    float last[2]               # m, in the last step that settled
    float mean[2]               # m, of their sizes lately; 0 before the first

cdef struct Wearer:
    Template usual
    Moments moments
    Slopes slopes               # solved from the population's moments and the wearer's
    Style style
    Misses misses
    float widening              # logarithm, of the landing ellipse's area: see hold_share

cdef struct Lesson:
    Step* step                  # NULL when there is nothing to learn
    int slice
    float weight

cdef struct Ellipse:            # as it was given for a landing
    bint given
    double centre[2]
    double covariance[3][3]

# Widens the wearer's ellipses after a landing outside, and narrows them a little after one inside,
# so that in the long run they hold 95% of anyone's (adaptive conformal inference).
cdef void hold_share(Wearer* wearer, const Ellipse* ellipse, const double* spot) noexcept nogil
# A stranger.
cdef void start_wearer(const Regression* population, Wearer* wearer) noexcept nogil
cdef void learn_slice(Lesson* lesson, const Regression* population, const Shapes* shapes,
                      Wearer* wearer) noexcept nogil
