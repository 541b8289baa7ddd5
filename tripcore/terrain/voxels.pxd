# Every pixel of a frame into voxels of 2 cm, with no floor fit and no memory: the published method.
from libc.stdint cimport uint8_t, uint32_t

from tripcore.rigid cimport Pose
from tripcore.terrain.frame cimport DepthFrame

cdef enum:
    BLOCK_SIDE = 128            # columns in x and in y
    BLOCK_LAYERS = 32

cdef class VoxelBlock:
    # Bit k of words[i * BLOCK_SIDE + j]: a point fell in layer k. Layer 0 takes all that is lower.
    cdef uint32_t words[BLOCK_SIDE * BLOCK_SIDE]
    # One byte a voxel while filling, since plain stores never wait for each other; then a spare
    # layer for the points that miss.
    cdef uint8_t marks[(BLOCK_LAYERS + 1) * BLOCK_SIDE * BLOCK_SIDE]

    # `corner` is the block's lowest x, y and z in the pose's parent frame.
    cdef void fill(self, const DepthFrame* frame, const Pose* camera,
                   const double* corner) noexcept nogil
