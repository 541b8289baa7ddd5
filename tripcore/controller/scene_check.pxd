# The depth frames vouch for the pose that they were merged with. Three things contradict it:
#
#   the floor tilts or sinks, while the pose holds still           FEED_STUCK
#   what is in view comes nearer, while the feet rest              FEED_STUCK
#   what is in view slips aside, or the heading leaps              POSE_MISMATCH
#
# A slip means a wrong heading, which an empty floor neither shows nor minds. So it stays suspected
# while anything is in view, until something is seen to hold its place.
from libc.stdint cimport uint32_t

from tripcore.controller.landmark_tracks cimport Tracks
from tripcore.rigid cimport Pose
from tripcore.terrain.landmarks cimport Landmarks

cdef struct Attitude:           # of the camera, smoothed
    double values[4]            # the vertical on its own axes, and its height


cdef class SceneCheck:
    cdef uint32_t faults
    cdef bint started
    cdef double taken                   # s, of the last frame
    cdef double camera[2]
    cdef float heading, turning         # rad, and rad/s lately

    cdef Attitude fed, seen
    cdef Attitude fed_before, seen_before   # when the fed one last changed
    cdef double place_before[2]         # ... in the feed's frame
    cdef double fed_motion              # the most since then
    cdef double fed_moved_at, swaying_since, stuck_until

    cdef Tracks tracks
    cdef double suspected_for           # m of walking
    cdef double in_view_for             # ... until what was last in view has been passed

    # `fed` is the pose as given, and `seen` as the floor corrected it. `belt` is the belt's travel.
    cdef void observe(self, double taken, const Pose* fed, const double* belt, const Pose* seen,
                      const float* heading, const Landmarks* landmarks,
                      bint resting) noexcept nogil
    cdef void restart(self) noexcept nogil

    cdef bint sways(self, double taken, double elapsed, const Pose* fed, const double* belt,
                    const Pose* seen) noexcept nogil
