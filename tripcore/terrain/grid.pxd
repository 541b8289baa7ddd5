# The map's memory: a fixed window of columns that rolls over the ground, and the evidence in each.
from libc.stdint cimport int16_t, uint8_t, uint32_t

from tripcore.terrain.columns cimport MAP_SIDE, RAISED, SUNKEN, UNSOUNDED, VOXEL_MM, Columns

cdef enum:
    MAP_CELLS = MAP_SIDE * MAP_SIDE
    ROLL_STEP = 16              # the window starts on a multiple of this, so no such group wraps

cdef struct Cells:              # indexed by column_index; all zero where unseen
    uint8_t state[MAP_CELLS]
    int16_t top_mm[MAP_CELLS]
    uint8_t spread_mm[MAP_CELLS]
    uint32_t occupancy[MAP_CELLS]
    float lift[MAP_CELLS]       # m, running mean of the height, each frame's clipped
    float spread[MAP_CELLS]     # m, its standard deviation
    float change[MAP_CELLS]     # m, how far the last frame was from `top`
    int darkness[MAP_CELLS]     # frames running that looked here and got no return
    float top[MAP_CELLS]        # m, running mean over the frames that saw the obstacle itself
    float bottom[MAP_CELLS]     # m, running mean of the samples in a sunken column; 0 before any
    float deep_from[MAP_CELLS]  # m from the camera at which it first looked deep; -1 after floor
    uint8_t underside[MAP_CELLS]    # voxels that were seen to be free beneath the top

cdef class ColumnGrid:
    cdef Cells cells
    cdef Columns columns        # points into `cells`

    cdef void centre_on(self, double x, double y) noexcept nogil
    cdef void forget(self, int index, int count) noexcept nogil
    cdef void forget_floor(self) noexcept nogil
    cdef void forget_raised_around(self, const double* place, double radius) noexcept nogil
    # Columns of which nothing was ever measured become floor, with no weight against a frame.
    cdef void confirm_around(self, const double* place, double radius) noexcept nogil
    # The level `height` above the floor becomes the floor, and the others keep their distances.
    # Far from `place`, the relief may have followed a low step, so what is there is forgotten.
    cdef void rebase(self, double height, const double* place) noexcept nogil


cdef union Bits:
    float real
    uint32_t whole


cdef inline int nearest_whole(float value) noexcept nogil:
    """Rounds in a way that vectorises and is defined for any float: a huge one gives a huge one."""
    cdef Bits bits
    bits.real = value + <float>0xC00000     # from 2^23 on, a float's last bit counts ones
    return <int>(bits.whole - <uint32_t>0x4B400000)


cdef inline uint32_t voxels_of(int top_mm, int underside) noexcept nogil:
    cdef int layer = min(max(<int>(<float>(top_mm + <float>0.5) * <float>(1.0 / VOXEL_MM)), 0), 31)
    return <uint32_t>0xFFFFFFFF >> 31 - layer & <uint32_t>0xFFFFFFFF << min(underside, layer)


cdef inline void publish_column(Cells* cells, int index) noexcept nogil:
    """Write it as the checker reads it. Its state is set."""
    cdef int state = cells.state[index]
    cdef float bottom = cells.bottom[index] if state == SUNKEN else 0
    cdef int top = nearest_whole(1000 * (bottom or cells.top[index])) * (state >= RAISED)
    cells.top_mm[index] = min(top, -1) if state == SUNKEN else top
    cells.occupancy[index] = voxels_of(top, cells.underside[index]) * (state == RAISED)
    cells.spread_mm[index] = UNSOUNDED if state == SUNKEN and not bottom else min(
        nearest_whole(1000 * cells.spread[index] + <float>0.49), UNSOUNDED - 1)
