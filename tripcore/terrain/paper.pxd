# The published map: every pixel fills a voxel, and voxels above the known floor are obstacles.
# The pose is taken as exact, each frame overwrites the columns that it sees, and nothing is a drop.
from tripcore.body cimport Body
from tripcore.terrain.frame cimport DepthFrame
from tripcore.terrain.grid cimport Cells
from tripcore.terrain.viewpoint cimport Viewpoint
from tripcore.terrain.voxels cimport VoxelBlock

cdef void overwrite(Cells* cells, VoxelBlock block, const DepthFrame* frame, const Viewpoint* view,
                    const Body* wearer) noexcept nogil
