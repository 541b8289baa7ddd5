# All that the default predictor knows: of everyone, and of the one who is walking.
from tripcore.gait.habit cimport Habit
from tripcore.gait.network cimport Network
from tripcore.gait.regression cimport Moments, Regression, Slopes
from tripcore.gait.shapes cimport Shapes, Style

cdef struct Prior:
    Network network
    Regression regression
    Shapes shapes

cdef struct Learned:            # what a profile holds; all zero for a stranger
    Habit habit
    Moments moments
    Style style
    float scatter[2]            # log of landing variance, found over predicted: along and across

cdef struct Walker:
    Learned learned
    Slopes slopes               # solved from the population's moments and the walker's
