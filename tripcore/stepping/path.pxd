# A footstep's whole path, as a ProMP: the wearer's shape, stretched over the step, and a Gaussian
# over the weights of its deviations, which a swing under way is conditioned on. The foot is taken
# to be flat, at the height of its lowest end.
from tripcore.gait.forecast cimport Swing
from tripcore.gait.promp cimport Primitive
from tripcore.stepping.footprints cimport Foot
from tripcore.stepping.footstep cimport Footstep
from tripcore.stepping.pattern cimport Pattern


cdef class StepPaths:
    cdef Primitive deviations, posterior

    cdef void make(self, const Footstep* step, const Pattern* pattern, const Foot* foot,
                   Swing* swing) noexcept nogil
