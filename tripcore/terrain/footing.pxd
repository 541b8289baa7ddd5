# Anchors a frame: how high above its fitted plane is the floor, the level of the lower foot?
#
# Each probe votes. One over a mapped column knows how far it is from the floor, so a tread or a
# platform ties the frame to the map as well as the floor does. One over unseen ground can only be
# the floor itself, where that is expected. The size of a surface decides nothing, and a frame with
# no votes joins nothing. When the lower foot stands on another level, the grid is rebased on that.
from tripcore.body cimport Body
from tripcore.terrain.grid cimport ColumnGrid
from tripcore.terrain.plane cimport MAX_LEVELS, Expected, PlaneFit
from tripcore.terrain.viewpoint cimport Belt

cdef struct KeptLevel:          # unlike columns, these hold still while frames are tied to them
    float height                # m above the floor
    int frames                  # that it is the mean of; 0 for a free place

cdef class Footing:
    cdef bint known
    cdef bint rebased           # by the last frame
    cdef bint in_doubt          # with no feet to go by, another level might have been the floor
    cdef double floor_z         # in the given poses' frame, as of the last frame
    cdef double ankle_height    # above the floor, of a foot that stands on it
    cdef bint on_ramp           # so that the floor under the camera is not that under the feet
    cdef KeptLevel levels[MAX_LEVELS]
    cdef double last_slope[2]

    cdef Expected expected(self, const Body* wearer) noexcept nogil
    # The floor's height above the fitted plane, or NaN, which changes nothing. `camera_z` is the
    # given pose's.
    cdef double find(self, PlaneFit plane, double camera_z, const Belt* belt, const Body* wearer,
                     ColumnGrid grid) noexcept nogil
    # Of the lower foot, above the floor.
    cdef double sole_height(self, const Body* wearer) noexcept nogil
    # The floor found is no lower than the ankles suggest.
    cdef bint is_underfoot(self, const Body* wearer) noexcept nogil
    cdef void restart(self) noexcept nogil

    cdef double under_ankles(self, const Body* wearer) noexcept nogil
    cdef double first_floor(self, PlaneFit plane, double plane_z, const Belt* belt,
                            const Body* wearer) noexcept nogil
    cdef double by_kept_levels(self, PlaneFit plane, double floor) noexcept nogil
    cdef void keep_levels(self, PlaneFit plane, double floor) noexcept nogil
    cdef KeptLevel* kept_near(self, double height, double reach) noexcept nogil
    cdef double level_underfoot(self, const Body* wearer, const float* heading,
                                ColumnGrid grid) noexcept nogil
