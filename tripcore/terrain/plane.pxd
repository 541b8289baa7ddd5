# The largest level surface near the camera, from about a thousand probes of the samples.
#
# Its tilt comes first, from the probes' own slopes, which a floor and a platform share: so no
# plane is laid slantwise across a step. Then the commonest height, then robust least squares.
from tripcore.rigid cimport Pose
from tripcore.terrain.samples cimport Samples

cdef enum:
    PROBE_COLUMNS = 40
    PROBE_ROWS = 24
    MAX_PROBES = PROBE_COLUMNS * PROBE_ROWS

cdef struct Probes:             # those that are roughly level; m from the camera, ground axes
    int count
    float x[MAX_PROBES]
    float y[MAX_PROBES]
    float z[MAX_PROBES]         # after `fit`: above the plane
    float slope_x[MAX_PROBES]
    float slope_y[MAX_PROBES]
    float weight[MAX_PROBES]    # 1 / depth^2, as height noise grows with depth; 0 past `count`

cdef class PlaneFit:
    cdef Probes probes
    cdef Pose camera            # with its tilt corrected, and the plane at z = 0
    cdef double slope[2]        # of the plane in x and y, by the pose that was given
    cdef bint noisy             # the surface is rougher than rounding can make it

    # False if there is no such surface within about 25 degrees of level by `guess`.
    cdef bint fit(self, Samples samples, const Pose* guess) noexcept nogil
    cdef void probe(self, Samples samples, const Pose* guess, int density) noexcept nogil
