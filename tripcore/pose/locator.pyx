from libc.math cimport exp, fabs, hypot
from libc.string cimport memset

from tripcore.body cimport HAS_FOOT_ROTATIONS, HAS_PELVIS, HAS_PELVIS_ROTATION, HAS_TOES
from tripcore.codes cimport MARKER_HIDDEN, NO_POSE
from tripcore.pose.timeline cimport Blend, add_time, blend_at, blend_values
from tripcore.pose.triad cimport SIDE_TOLERANCE_MM, side_length, triad_pose
from tripcore.rigid cimport blend_quaternions, compose, pose_from
from tripcore.terrain.arguments cimport pose_of

import numpy as np

from tripcore.codes import Reason
from tripcore.pose.calibration import Calibration

cdef double DRIFT_SECONDS = 5.0     # long beside a stride, short beside a suit's heading drift
cdef double STILL_BELT = 0.002      # m of travel between two samples


cdef void _blend_bodies(const Body* first, const Body* second, double share,
                        Body* out) noexcept nogil:
    cdef int foot
    memset(out, 0, sizeof(Body))
    out.has = first.has & second.has
    out.time = first.time + share * (second.time - first.time)
    for foot in range(2):
        blend_values(first.ankle[foot], second.ankle[foot], share, 3, out.ankle[foot])
        if out.has & HAS_TOES:
            blend_values(first.toe[foot], second.toe[foot], share, 3, out.toe[foot])
        if out.has & HAS_FOOT_ROTATIONS:
            blend_quaternions(first.foot_rotation[foot], second.foot_rotation[foot], share,
                              out.foot_rotation[foot])
    if out.has & HAS_PELVIS:
        blend_values(first.pelvis, second.pelvis, share, 3, out.pelvis)
    if out.has & HAS_PELVIS_ROTATION:
        blend_quaternions(first.pelvis_rotation, second.pelvis_rotation, share, out.pelvis_rotation)


cdef class Locator:
    def __init__(self, calibration=None):
        calibration = calibration or Calibration()
        self.camera_to_pelvis = pose_of(calibration.camera_to_pelvis)
        self.body_delay = calibration.delay
        markers = calibration.markers
        self.uses_markers = markers is not None
        if self.uses_markers:
            self.camera_to_triad = pose_of(markers.camera_to_triad)
            self.optical_to_feed = pose_of(markers.optical_to_feed)
            self.sides = list(markers.sides)
            self.marker_delay = markers.delay
            self.feed_in_room = markers.feed_in_room

    def pose_at(self, double taken):
        cdef Sighting sighting
        before = self.drift[0], self.drift[1], self.drift_time
        cdef uint32_t fault = self.locate(taken, NULL, &sighting)
        self.drift[0], self.drift[1], self.drift_time = before  # asking must change no verdict
        if fault:
            return Reason(fault)
        matrix = np.eye(4)
        matrix[:3, :3] = sighting.camera_to_ground.rotation
        matrix[:3, 3] = sighting.camera_to_ground.position
        return matrix

    cdef void add_body(self, double taken, const Body* ground,
                       const double* travel_xy) noexcept nogil:
        cdef int slot = add_time(&self.body_times, taken)
        self.bodies[slot] = ground[0]
        self.travels[slot][0], self.travels[slot][1] = travel_xy[0], travel_xy[1]

    cdef void add_markers(self, double taken, const Markers* markers) noexcept nogil:
        cdef Markers* kept = &self.markers[add_time(&self.marker_times, taken)]
        cdef double stretch
        cdef int side
        kept[0] = markers[0]
        for side in range(3):
            stretch = side_length(kept.position[0], side) - self.sides[side]
            if not fabs(stretch) < SIDE_TOLERANCE_MM * 1e-3:
                kept.visible = 0

    cdef void restart(self) noexcept nogil:
        self.body_times.oldest = self.body_times.count = 0
        self.marker_times.oldest = self.marker_times.count = 0
        self.drift[0] = self.drift[1] = 0

    cdef uint32_t locate(self, double taken, const Pose* camera_to_world,
                         Sighting* out) noexcept nogil:
        cdef bint knows_travel = self._find_wearer(taken - self.body_delay, out)
        cdef uint32_t fault
        out.mount[:] = [self.camera_to_pelvis.position[0], self.camera_to_pelvis.position[1]]
        out.by_pelvis = camera_to_world == NULL and not (self.uses_markers and self.feed_in_room)
        if camera_to_world != NULL:
            out.camera_to_ground = camera_to_world[0]
        elif not self.uses_markers:
            return self._from_pelvis(out, &out.camera_to_ground)
        else:
            fault = self._from_markers(taken - self.marker_delay, &out.camera_to_ground)
            if fault:
                return fault
            if not self.feed_in_room:
                return self._tie_to_pelvis(taken, out)
        out.camera_to_ground.position[0] += out.travel[0]
        out.camera_to_ground.position[1] += out.travel[1]
        return 0 if knows_travel else NO_POSE

    cdef bint _find_wearer(self, double time, Sighting* out) noexcept nogil:
        """Whether the travel is known, as it also is with no feed yet or on a still floor."""
        out.has_wearer = False
        out.travel[0] = out.travel[1] = 0
        if self.body_times.count == 0:
            return True
        cdef Blend at = blend_at(&self.body_times, time)
        cdef const double* first = self.travels[at.first]
        cdef const double* second = self.travels[at.second]
        blend_values(first, second, at.share, 2, out.travel)
        _blend_bodies(&self.bodies[at.first], &self.bodies[at.second], at.share, &out.wearer)
        out.has_wearer = at.trusted
        return at.trusted or hypot(second[0] - first[0], second[1] - first[1]) < STILL_BELT

    cdef uint32_t _from_pelvis(self, const Sighting* sighting, Pose* out) noexcept nogil:
        cdef const Body* body = &sighting.wearer
        if not (sighting.has_wearer and body.has & HAS_PELVIS and body.has & HAS_PELVIS_ROTATION):
            return NO_POSE
        cdef Pose pelvis = pose_from(body.pelvis, body.pelvis_rotation)
        out[0] = compose(&pelvis, &self.camera_to_pelvis)
        return 0

    cdef uint32_t _from_markers(self, double time, Pose* camera_to_feed) noexcept nogil:
        if self.marker_times.count == 0:
            return NO_POSE
        cdef Blend at = blend_at(&self.marker_times, time)
        if not at.trusted:
            return NO_POSE
        cdef const Markers* first = &self.markers[at.first]
        cdef const Markers* second = &self.markers[at.second]
        if first.visible & second.visible & 0b111 != 0b111:
            return MARKER_HIDDEN
        cdef double points[9]
        blend_values(first.position[0], second.position[0], at.share, 9, points)
        cdef Pose triad = triad_pose(points)
        cdef Pose in_optical = compose(&triad, &self.camera_to_triad)
        camera_to_feed[0] = compose(&self.optical_to_feed, &in_optical)
        return 0

    cdef uint32_t _tie_to_pelvis(self, double time, Sighting* out) noexcept nogil:
        """Keep the markers' tilt and quick turns; take the place and mean heading from the feed."""
        cdef Pose on_pelvis, turn
        if self._from_pelvis(out, &on_pelvis):
            return NO_POSE
        cdef const double* marked_x = out.camera_to_ground.rotation[0]
        cdef const double* marked_y = out.camera_to_ground.rotation[1]
        cdef double kept = exp(-fabs(time - self.drift_time) / DRIFT_SECONDS)
        cdef int i
        self.drift_time = time
        self.drift[0] *= kept
        self.drift[1] *= kept
        for i in range(3):
            self.drift[0] += (on_pelvis.rotation[0][i] * marked_x[i]
                              + on_pelvis.rotation[1][i] * marked_y[i])
            self.drift[1] += (on_pelvis.rotation[1][i] * marked_x[i]
                              - on_pelvis.rotation[0][i] * marked_y[i])
        cdef double size = hypot(self.drift[0], self.drift[1])
        if size == 0:
            return NO_POSE
        turn.rotation[0][:] = [self.drift[0] / size, -self.drift[1] / size, 0]
        turn.rotation[1][:] = [self.drift[1] / size, self.drift[0] / size, 0]
        turn.rotation[2][:] = [0, 0, 1]
        turn.position[:] = [0, 0, 0]
        out.camera_to_ground = compose(&turn, &out.camera_to_ground)
        for i in range(3):
            out.camera_to_ground.position[i] = on_pelvis.position[i]
        return 0
