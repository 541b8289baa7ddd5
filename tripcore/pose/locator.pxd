# Where the camera and the wearer were, in the ground frame, when a depth frame was taken.
#
# The pose comes from the caller, from three markers if the calibration has them, or else from the
# pelvis in the feed. Its height, pitch and roll are a first guess, which the floor then corrects.
# All times are on the host's clock.
from libc.stdint cimport uint32_t

from tripcore.body cimport Body, Markers
from tripcore.pose.timeline cimport HISTORY, Timeline
from tripcore.rigid cimport Pose

cdef struct Sighting:
    Pose camera_to_ground
    Body wearer                 # in the ground frame, if has_wearer
    double travel[2]            # m; ground = feed + travel
    double mount[2]             # m, of the camera from the pelvis: ahead and to the left
    int has_wearer
    int by_pelvis               # the camera's place is that of the feed's pelvis

cdef class Locator:
    # From the calibration.
    cdef Pose camera_to_pelvis, camera_to_triad, optical_to_feed
    cdef double body_delay, marker_delay    # s by which frames' stamps lag each stream's
    cdef double sides[3]                    # m, of the markers' triangle
    cdef bint uses_markers, feed_in_room

    cdef Timeline body_times, marker_times
    cdef Body bodies[HISTORY]
    cdef double travels[HISTORY][2]
    cdef Markers markers[HISTORY]

    # For a feed that is not in the room frame: how far its heading has drifted from the markers'.
    cdef double drift[2]                    # running means of the angle's cosine and sine
    cdef double drift_time

    cdef void add_body(self, double taken, const Body* ground,
                       const double* travel_xy) noexcept nogil
    cdef void add_markers(self, double taken, const Markers* markers) noexcept nogil
    cdef void restart(self) noexcept nogil
    # Returns NO_POSE, MARKER_HIDDEN or 0. `camera_to_world` is in the feed's frame, or NULL.
    cdef uint32_t locate(self, double taken, const Pose* camera_to_world,
                         Sighting* out) noexcept nogil

    cdef bint _find_wearer(self, double time, Sighting* out) noexcept nogil
    cdef uint32_t _from_pelvis(self, const Sighting* sighting, Pose* out) noexcept nogil
    cdef uint32_t _from_markers(self, double time, Pose* camera_to_feed) noexcept nogil
    cdef uint32_t _tie_to_pelvis(self, double time, Sighting* out) noexcept nogil
