"""The inputs vouch for each other."""

from libc.math cimport cosf, sinf
from libc.string cimport memset

from tripcore.body cimport HAS_PELVIS, HAS_PELVIS_ROTATION
from tripcore.codes cimport FEED_STUCK
from tripcore.controller.body_check cimport Trunk, check_support
from tripcore.rigid cimport Pose, pose_from
from tripcore.terrain.viewpoint cimport Viewpoint


cdef class CrossCheck:
    def __cinit__(self):
        self.scene = SceneCheck()

    cdef void check_body(self, const Body* body, float heading, bint resting) noexcept nogil:
        cdef Trunk trunk
        cdef Pose pelvis
        self.body_faults = 0
        if not body.has & HAS_PELVIS:
            return
        trunk.place[:] = [body.pelvis[0], body.pelvis[1]]
        trunk.ahead[:], trunk.up[:] = [cosf(heading), sinf(heading)], [0, 0, 1]
        if body.has & HAS_PELVIS_ROTATION:
            pelvis = pose_from(body.pelvis, body.pelvis_rotation)
            trunk.up = pelvis.rotation[2]
        self.body_faults = check_support(&self.pelvis, &trunk, body, resting)

    cdef void check_view(self, double taken, const Sighting* sighting, TerrainMap terrain,
                         bint resting) noexcept nogil:
        cdef const Viewpoint* view = &terrain.view
        cdef const double* mount = sighting.mount
        cdef Trunk trunk
        self.scene.observe(taken, &sighting.camera_to_ground, sighting.travel, &view.camera,
                           view.heading, &terrain.landmarks, resting)
        self.view_faults = self.scene.faults
        if sighting.has_wearer and not sighting.by_pelvis:
            trunk.ahead[:] = [view.heading[0], view.heading[1]]
            trunk.place[:] = [
                view.camera.position[0] - mount[0] * trunk.ahead[0] + mount[1] * trunk.ahead[1],
                view.camera.position[1] - mount[0] * trunk.ahead[1] - mount[1] * trunk.ahead[0]]
            trunk.up = view.camera.rotation[2]
            self.view_faults |= check_support(&self.camera, &trunk, &sighting.wearer, resting)
        if self.view_faults & FEED_STUCK:
            self.lost |= self.scene.faults & FEED_STUCK != 0 or not resting
        elif self.lost:
            self.lost = False
            terrain.grid.forget_floor()

    cdef void restart(self) noexcept nogil:
        self.scene.restart()
        self.body_faults, self.view_faults, self.lost = 0, self.scene.faults, False
        memset(&self.pelvis, 0, sizeof(Support))
        memset(&self.camera, 0, sizeof(Support))
