"""The published map, kept as a baseline."""

from libc.math cimport fabs
from libc.stdint cimport uint32_t

from tripcore.body cimport Body
from tripcore.rigid cimport Pose
from tripcore.terrain.columns cimport (CELLS_PER_METRE, FLOOR, RAISED, VOXEL_MM, cell_of,
                                       column_index)
from tripcore.terrain.frame cimport DepthFrame
from tripcore.terrain.grid cimport Cells
from tripcore.terrain.viewpoint cimport Viewpoint, on_belt
from tripcore.terrain.voxels cimport BLOCK_SIDE, VoxelBlock

cdef double KNOWN_FLOOR = 0.1       # m from z = 0, beyond which the fitted floor is taken
cdef double BLOCK_AHEAD = 1.2       # m from the camera to the middle of the block
cdef double WEARER_RADIUS = 0.35    # m around each ankle, so that the legs are no obstacles


cdef inline bint near_wearer(const Body* wearer, double x, double y) noexcept nogil:
    return wearer != NULL and WEARER_RADIUS ** 2 > min(
        (x - wearer.ankle[0][0]) ** 2 + (y - wearer.ankle[0][1]) ** 2,
        (x - wearer.ankle[1][0]) ** 2 + (y - wearer.ankle[1][1]) ** 2)


cdef void overwrite(Cells* cells, VoxelBlock block, const DepthFrame* frame, const Viewpoint* view,
                    const Body* wearer) noexcept nogil:
    cdef const double* camera = &view.camera.position[0]
    cdef int first[2]
    cdef double corner[3]
    cdef double x, y
    cdef int i, j, index, layer
    cdef uint32_t word
    for i in range(2):
        first[i] = cell_of(camera[i] + BLOCK_AHEAD * view.heading[i]) - BLOCK_SIDE // 2
        corner[i] = <double>first[i] / CELLS_PER_METRE
    corner[2] = 0
    block.fill(frame, &view.camera, corner)
    for i in range(BLOCK_SIDE):
        for j in range(BLOCK_SIDE):
            word = block.words[i * BLOCK_SIDE + j]
            x = corner[0] + (i + 0.5) / CELLS_PER_METRE
            y = corner[1] + (j + 0.5) / CELLS_PER_METRE
            if (not word or not on_belt(&view.belt, x - camera[0], y - camera[1])
                    or word > 1 and near_wearer(wearer, x, y)):
                continue
            layer = 0
            while word >> layer > 1:
                layer += 1
            index = column_index(first[0] + i, first[1] + j)
            cells.state[index] = RAISED if layer else FLOOR
            cells.top_mm[index] = layer * VOXEL_MM + VOXEL_MM // 2 if layer else 0
            cells.spread_mm[index] = 6      # of a height anywhere within a voxel
            cells.occupancy[index] = word if layer else 0


cdef class PaperMap(TerrainMap):
    def __cinit__(self):
        self.block = VoxelBlock()

    cdef void fill(self, const DepthFrame* frame, Viewpoint view, const Pose* given,
                   const Body* wearer) noexcept nogil:
        if fabs(self.footing.floor_z) < KNOWN_FLOOR:
            view.camera = given[0]
        self.move_to(&view)
        overwrite(&self.grid.cells, self.block, frame, &self.view, wearer)
