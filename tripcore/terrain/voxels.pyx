"""Every pixel of a depth frame into a block of voxels."""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t

from tripcore.rigid cimport Pose
from tripcore.simd cimport vectorised
from tripcore.terrain.arguments cimport frame_of, pose_of
from tripcore.terrain.columns cimport CELLS_PER_METRE
from tripcore.terrain.frame cimport MAX_WIDTH, DepthFrame
from tripcore.terrain.grid cimport nearest_whole

import numpy as np

cdef enum:
    LAYER = BLOCK_SIDE * BLOCK_SIDE
    SPARE = BLOCK_LAYERS * LAYER


cdef inline void index_row(const uint16_t* row, int width, const float* start, const float* step,
                           const float* origin, int32_t* indices) noexcept nogil:
    cdef int u, i, j, layer
    cdef float depth, x, y, z
    for u in range(width):
        depth = row[u]
        x = origin[0] + depth * (start[0] + step[0] * u)
        y = origin[1] + depth * (start[1] + step[1] * u)
        z = origin[2] + depth * (start[2] + step[2] * u)
        i, j, layer = nearest_whole(x), nearest_whole(y), max(nearest_whole(z), 0)
        layer = BLOCK_LAYERS if (i | j | (row[u] - 1) >> 16) & -BLOCK_SIDE else layer
        indices[u] = (min(layer, <int>BLOCK_LAYERS) * LAYER
                      + ((i * BLOCK_SIDE | j) & (LAYER - 1)))


cdef vectorised mark(const DepthFrame* frame, const Pose* camera, const double* corner,
                     uint8_t* marks) noexcept nogil:
    cdef int32_t indices[MAX_WIDTH]
    cdef float origin[3]
    cdef float start[3]
    cdef float step[3]
    cdef double scale = frame.camera.depth_scale * CELLS_PER_METRE
    cdef double left = -frame.camera.cx / frame.camera.fx, down
    cdef int width = frame.camera.width, u, v, k
    for k in range(3):
        origin[k] = (camera.position[k] - corner[k]) * CELLS_PER_METRE - 0.5     # rounds down
        step[k] = scale * camera.rotation[k][0] / frame.camera.fx
    for v in range(frame.camera.height):
        down = (v - frame.camera.cy) / frame.camera.fy
        for k in range(3):
            start[k] = scale * (camera.rotation[k][0] * left + camera.rotation[k][1] * down
                                + camera.rotation[k][2])
        index_row(frame.pixels + v * width, width, start, step, origin, indices)
        for u in range(0, width - 3, 4):
            for k in range(4):
                marks[indices[u + k]] = 1
        for u in range(width & ~3, width):
            marks[indices[u]] = 1


cdef vectorised pack(uint8_t* marks, uint32_t* words) noexcept nogil:
    """Gather the marks into bits, eight layers at a time, and leave them clear."""
    cdef uint8_t bits[LAYER]
    cdef uint8_t* layer = marks + SPARE
    cdef int column, _group, _layer
    for _group in range(BLOCK_LAYERS // 8):
        for _layer in range(8):
            layer -= LAYER
            for column in range(LAYER):
                bits[column] = (2 * bits[column] if _layer else 0) + layer[column]
                layer[column] = 0
        for column in range(LAYER):
            words[column] = words[column] << 8 | bits[column]


cdef class VoxelBlock:
    cdef void fill(self, const DepthFrame* frame, const Pose* camera,
                   const double* corner) noexcept nogil:
        mark(frame, camera, corner, self.marks)
        pack(self.marks, self.words)

    def voxelise(self, depth, camera, camera_to_world, corner):
        """The words of the block, (128, 128), after filling it from one frame."""
        image = camera.checked(depth)
        cdef DepthFrame frame = frame_of(image, camera)
        cdef Pose pose = pose_of(camera_to_world)
        cdef double lowest[3]
        lowest[:] = corner
        self.fill(&frame, &pose, lowest)
        return np.array(<uint32_t[:BLOCK_SIDE, :BLOCK_SIDE]>&self.words[0])
