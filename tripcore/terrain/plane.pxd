# The level surfaces in a frame, and from them its tilt, from about a thousand probes.
#
# The tilt comes first, from the probes' own slopes, which all levels share: so no plane is laid
# slantwise across a step. Then robust least squares on the commonest height within a step of the
# feet. A surface as short as a tread gives a poor tilt, so then all the levels are fitted together:
# at their known heights, if the map has them.
from tripcore.rigid cimport Pose
from tripcore.terrain.samples cimport Samples

cdef enum:
    PROBE_COLUMNS = 40
    PROBE_ROWS = 24
    MAX_PROBES = PROBE_COLUMNS * PROBE_ROWS
    MAX_LEVELS = 12

cdef struct Probes:             # those that are roughly level; m from the camera, ground axes
    int count
    float x[MAX_PROBES]
    float y[MAX_PROBES]
    float z[MAX_PROBES]         # after `fit`: above the plane
    float slope_x[MAX_PROBES]
    float slope_y[MAX_PROBES]
    float weight[MAX_PROBES]    # 1 / depth^2, as height noise grows with depth; 0 past `count`
    int firsts                  # columns of the image that have a probe, and
    int first[2 * PROBE_COLUMNS]    # the lowest in each: the near edge of the view

cdef struct Level:
    float height                # m above the plane
    float weight                # of its probes
    float near_edge             # its share of that

cdef struct Expected:           # of a frame, from those before it
    double floor_z              # in the frame of the given pose; NaN if nothing says
    double slope[2]             # as PlaneFit.slope
    int count
    float heights[MAX_LEVELS]   # of the known levels, above the floor

cdef class PlaneFit:
    cdef Probes probes
    cdef Pose camera            # with its tilt corrected, and the plane at z = 0
    cdef double slope[2]        # of the plane in x and y, by the pose that was given
    cdef Level levels[MAX_LEVELS]   # the first is the plane's own
    cdef int level_count
    cdef bint noisy             # the surface is rougher than rounding can make it

    # False if there is no such surface within about 25 degrees of level by `guess`.
    cdef bint fit(self, Samples samples, const Pose* guess, const Expected* expected) noexcept nogil
    cdef void probe(self, Samples samples, const Pose* guess, int density) noexcept nogil


cdef inline double highest_step() noexcept nogil:
    return 0.45
