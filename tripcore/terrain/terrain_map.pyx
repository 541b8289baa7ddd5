"""The rolling map of the ground around the wearer."""

from libc.stdint cimport int16_t, uint8_t, uint32_t
from libc.string cimport memset

from tripcore.body cimport Body
from tripcore.rigid cimport Pose
from tripcore.terrain.arguments cimport frame_of, pose_of
from tripcore.terrain.columns cimport (FLOOR, MAP_SIDE, RAISED, cell_of, column_index,
                                       in_window)
from tripcore.terrain.frame cimport DepthFrame
from tripcore.terrain.voxels cimport BLOCK_SIDE, VoxelBlock

import numpy as np


cdef class TerrainMap:
    def __init__(self, belt_rectangle=None, method="default"):
        self.block = VoxelBlock()
        self.columns.state = self._state
        self.columns.top_mm = self._top_mm
        self.columns.spread_mm = self._spread_mm
        self.columns.occupancy = self._occupancy
        self.columns.position_spread = 0.015

    cdef void clear(self) noexcept nogil:
        memset(self._state, 0, sizeof(self._state))
        memset(self._top_mm, 0, sizeof(self._top_mm))
        memset(self._occupancy, 0, sizeof(self._occupancy))

    cdef uint32_t merge(self, const DepthFrame* frame, const Pose* camera_to_ground,
                        const Body* wearer, const double* travel) noexcept nogil:
        cdef int i, j, k, index, top
        cdef int low[2]
        cdef int first[2]
        cdef double corner[3]
        cdef uint32_t word
        corner[2] = 0
        for k in range(2):
            first[k] = cell_of(camera_to_ground.position[k]) - MAP_SIDE // 2
            low[k] = cell_of(camera_to_ground.position[k] + camera_to_ground.rotation[k][2]) - 64
            corner[k] = low[k] * 0.02
        for i in range(first[0], first[0] + MAP_SIDE):
            for j in range(first[1], first[1] + MAP_SIDE):
                if not in_window(&self.columns, i, j):
                    index = column_index(i, j)
                    self._state[index] = self._top_mm[index] = self._occupancy[index] = 0
        self.columns.first = first
        self.block.fill(frame, camera_to_ground, corner)
        for i in range(BLOCK_SIDE):
            for j in range(BLOCK_SIDE):
                word = self.block.words[i * BLOCK_SIDE + j]
                if word:
                    index = column_index(low[0] + i, low[1] + j)
                    top = 31
                    while not word >> top:
                        top -= 1
                    self._state[index] = RAISED if top else FLOOR
                    self._top_mm[index] = top * 20 + 10 if top else 0
                    self._spread_mm[index] = 6
                    self._occupancy[index] = word if top else 0
        return 0

    def add(self, depth, camera, camera_to_ground):
        """Merge one frame; returns its fault reasons."""
        image = camera.checked(depth)
        cdef DepthFrame frame = frame_of(image, camera)
        cdef Pose pose = pose_of(camera_to_ground)
        cdef double travel[2]
        travel[:] = [0, 0]
        return self.merge(&frame, &pose, NULL, travel)

    cdef object unrolled(self, values):
        return np.roll(values, (-self.columns.first[0], -self.columns.first[1]), (0, 1))

    @property
    def first(self):
        """The cell (i, j) at index [0, 0] of the arrays below, which are copies."""
        return (self.columns.first[0], self.columns.first[1])

    @property
    def state(self):
        return self.unrolled(<uint8_t[:MAP_SIDE, :MAP_SIDE]>self.columns.state)

    @property
    def top_mm(self):
        return self.unrolled(<int16_t[:MAP_SIDE, :MAP_SIDE]>self.columns.top_mm)

    @property
    def spread_mm(self):
        return self.unrolled(<uint8_t[:MAP_SIDE, :MAP_SIDE]>self.columns.spread_mm)

    @property
    def occupancy(self):
        return self.unrolled(<uint32_t[:MAP_SIDE, :MAP_SIDE]>self.columns.occupancy)
