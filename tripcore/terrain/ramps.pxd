# The slope of the ground underfoot, and where it next changes.
#
# The map takes ramps for floor, and a pose's tilt errs by a degree or more, so neither tells a
# slope. A change of slope does show within each frame, whatever the pose: it is fitted to the
# relief ahead, followed until the wearer gets there, and then added to the slope underfoot. The
# heights of the footprints correct that.
from tripcore.terrain.plane cimport PlaneFit
from tripcore.terrain.relief cimport Relief
from tripcore.terrain.viewpoint cimport Viewpoint

cdef struct Bend:               # a line across the way; ground frame
    double point[2]
    float direction[2]          # unit vector to its far side
    float change                # of the slope that way
    int frames                  # that showed it, less those that did not

cdef class Ramps:
    cdef float grade[2]         # underfoot, in x and y
    cdef Bend bend
    cdef float pose_slope[2]    # what the pose's error of tilt adds to a plane's slope
    cdef float plane_slope[2]   # the last one
    cdef float slow_slope[2]    # a slow mean of those
    cdef bint has_pose_slope
    cdef double camera[2]       # of the last frame, as given
    cdef double mark[3]         # an earlier footprint on this slope; z is NaN for none
    cdef double passed[2]       # the last bend
    cdef float last_miss        # of the grade, by the footprints

    # A frame that is levelled on a ramp is turned about the camera. This moves the plane's camera,
    # so that the ground stays where it is, and fills in the view's grade and bend.
    cdef void place(self, PlaneFit plane, Viewpoint* view) noexcept nogil
    # With `enough`, this one frame decides.
    cdef void follow(self, Relief relief, const Viewpoint* view, bint enough) noexcept nogil
    # An ankle rests there, `level` above the floor; NaN if that is not known.
    cdef void note_footprint(self, const double* ankle, float level) noexcept nogil
    cdef void forget_footprints(self) noexcept nogil
    # The ground in view is not one plane.
    cdef bint is_bent(self, Relief relief) noexcept nogil
    cdef bint has_bend(self) noexcept nogil
    cdef void restart(self) noexcept nogil
    cdef float to_bend(self) noexcept nogil


cdef inline float least_ramp() noexcept nogil:
    return 0.035
