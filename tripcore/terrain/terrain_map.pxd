# The rolling map: depth frames in, Columns out. Ground frame, metres.
from libc.stdint cimport int16_t, uint8_t, uint32_t

from tripcore.body cimport Body
from tripcore.rigid cimport Pose
from tripcore.terrain.columns cimport MAP_SIDE, Columns
from tripcore.terrain.frame cimport DepthFrame
from tripcore.terrain.voxels cimport VoxelBlock

cdef class TerrainMap:
    cdef Columns columns
    cdef uint8_t _state[MAP_SIDE * MAP_SIDE]
    cdef int16_t _top_mm[MAP_SIDE * MAP_SIDE]
    cdef uint8_t _spread_mm[MAP_SIDE * MAP_SIDE]
    cdef uint32_t _occupancy[MAP_SIDE * MAP_SIDE]
    cdef VoxelBlock block

    # Returns NO_FLOOR, CAMERA_COVERED, CAMERA_FROZEN or 0. `wearer` may be NULL.
    # `travel` is x and y of the ground frame minus the feed's.
    cdef uint32_t merge(self, const DepthFrame* frame, const Pose* camera_to_ground,
                        const Body* wearer, const double* travel) noexcept nogil
    cdef void clear(self) noexcept nogil
    cdef object unrolled(self, values)
