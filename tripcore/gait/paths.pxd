# A swing's whole path, as a ProMP. The mean of its weights is the walker's shape, stretched from
# the origin to the predicted landing. Their covariance is the population's, scaled to the walker,
# plus the landing's own, which the path shares as it goes. A swing under way is then conditioned on
# where the foot is, so the path follows a foot that is lifted or pushed off its course.
from tripcore.gait.forecast cimport Swing
from tripcore.gait.mixture cimport Landing
from tripcore.gait.promp cimport Primitive
from tripcore.gait.shapes cimport Shapes, Style
from tripcore.gait.swings cimport SwingDetector


cdef class PathMaker:
    cdef SwingDetector detector
    cdef const Shapes* shapes
    cdef Primitive deviations   # from the expected shape: the prior, whose mean is zero
    cdef Primitive posterior

    # `before` is the foot's swing that leads to this one, or NULL if the foot has already lain
    # there. `other` is where the other ankle is meanwhile.
    cdef void make(self, const Style* style, int side, const Swing* before, const double* other,
                   const Landing* landing, Swing* swing) noexcept nogil
