# The rolling map: depth frames in, Columns out. Ground frame, metres. One frame's way:
#
#   samples  thin and clean the image          legs      take the wearer out
#   plane    correct height, pitch and roll    survey    a height for each column, above the relief
#   footing  anchor it at the feet             evidence  weigh it against the grid's memory
#   ramps    the slope underfoot and ahead     hidden    under overhangs, and down drops
from libc.stdint cimport uint32_t

from tripcore.body cimport Body
from tripcore.rigid cimport Pose
from tripcore.terrain.belt cimport Treadmill
from tripcore.terrain.columns cimport Columns
from tripcore.terrain.footing cimport Footing
from tripcore.terrain.frame cimport DepthFrame
from tripcore.terrain.grid cimport ColumnGrid
from tripcore.terrain.landmarks cimport Landmarks
from tripcore.terrain.legs cimport LegMask
from tripcore.terrain.plane cimport PlaneFit
from tripcore.terrain.ramps cimport Ramps
from tripcore.terrain.repeats cimport Repeats
from tripcore.terrain.samples cimport Samples
from tripcore.terrain.survey cimport Survey
from tripcore.terrain.viewpoint cimport Viewpoint

cdef class TerrainMap:
    cdef Columns columns
    cdef ColumnGrid grid
    cdef Treadmill treadmill
    cdef Samples samples
    cdef PlaneFit plane
    cdef Footing footing
    cdef Ramps ramps
    cdef LegMask legs
    cdef Survey survey
    cdef Viewpoint view         # of the last frame merged
    cdef bint unmasked          # frames were merged before anyone knew where the feet were
    cdef Landmarks landmarks    # in it
    cdef Repeats repeats

    # Returns NO_FLOOR, CAMERA_COVERED, CAMERA_FROZEN or NO_POSE, leaving the map as it was, or 0.
    # `wearer` may be NULL. `travel` is x and y of the ground frame minus the feed's.
    # `belt_speed` says how much of a belt will emerge.
    cdef uint32_t merge(self, const DepthFrame* frame, const Pose* camera_to_ground,
                        const Body* wearer, const double* travel, double belt_speed) noexcept nogil
    cdef void clear(self) noexcept nogil
    # Someone has looked at the ground around this toe, and what the camera has not seen is flat.
    cdef void confirm(self, const double* toe) noexcept nogil

    # Forgets what may be the wearer's own feet, if the last frame was merged without a wearer.
    cdef void meet(self, const Body* wearer) noexcept nogil
    cdef uint32_t look(self, const DepthFrame* frame, const Pose* camera,
                       const Body* wearer) noexcept nogil
    # Enter an anchored frame into the grid. `given` is its pose before that.
    cdef void fill(self, const DepthFrame* frame, Viewpoint view, const Pose* given,
                   const Body* wearer) noexcept nogil
    cdef void move_to(self, const Viewpoint* view) noexcept nogil
    cdef object unrolled(self, values)
