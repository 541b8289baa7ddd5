# Which of the levels in view is the floor that the wearer stands on.
#
# The largest surface may be a platform, the foot of a drop, or the room around a treadmill. The
# floor is the level that is both near the wearer and where it is expected: where it last was or,
# at first, just under the ankles. Once a platform fills the view, the map says how high it is.
from tripcore.body cimport Body
from tripcore.terrain.grid cimport ColumnGrid
from tripcore.terrain.plane cimport PlaneFit
from tripcore.terrain.viewpoint cimport Belt

cdef class Footing:
    cdef bint known
    cdef double floor_z         # in the given poses' frame, as of the last frame
    cdef double slope[2]        # a slow mean of the planes' slopes: that of the floor underfoot

    # The floor's height above the fitted plane, or NaN if there is no floor. `camera_z` is the
    # given pose's. When the wearer has stepped onto another level, the grid is rebased on it.
    cdef double find(self, PlaneFit plane, double camera_z, const Belt* belt, const Body* wearer,
                     ColumnGrid grid) noexcept nogil
    # The floor found is no lower than the ankles suggest.
    cdef bint is_underfoot(self, const Body* wearer) noexcept nogil
    # How far the plane's slope is from the one underfoot: at the foot of a ramp, the ramp's.
    cdef double follow_slope(self, PlaneFit plane) noexcept nogil
    cdef void restart(self) noexcept nogil
