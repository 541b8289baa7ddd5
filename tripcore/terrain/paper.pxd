# The published map: every pixel fills a voxel, and voxels above the known floor are obstacles.
# The pose is taken as exact, each frame overwrites the columns that it sees, and nothing is a drop.
from tripcore.terrain.terrain_map cimport TerrainMap
from tripcore.terrain.voxels cimport VoxelBlock

cdef class PaperMap(TerrainMap):
    cdef VoxelBlock block
