# Feet, pelvis, markers and depth describe one body, so each can show that another is dead or wrong.
# This holds them against each other: the trunk against the feet (body_check.pxd), and the camera's
# pose against what it sees (scene_check.pxd).
from libc.stdint cimport uint32_t

from tripcore.body cimport Body
from tripcore.controller.body_check cimport Support
from tripcore.controller.scene_check cimport SceneCheck
from tripcore.pose.locator cimport Sighting
from tripcore.terrain.terrain_map cimport TerrainMap


cdef class CrossCheck:
    cdef Support pelvis, camera
    cdef SceneCheck scene
    cdef uint32_t body_faults       # FEED_STUCK and POSE_MISMATCH, as of the newest sample
    cdef uint32_t view_faults       # ... and of the newest frame
    cdef bint lost                  # frames were merged with a pose that had stayed behind

    # `heading` is that of the feet. `resting`: neither moves.
    cdef void check_body(self, const Body* body, float heading, bint resting) noexcept nogil
    # Of the frame just merged. Once a stuck pose is believed again, the map's floor is forgotten.
    cdef void check_view(self, double taken, const Sighting* sighting, TerrainMap terrain,
                         bint resting) noexcept nogil
    cdef void restart(self) noexcept nogil
