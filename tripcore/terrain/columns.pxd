# The map as the checker reads it: a square of 2 cm columns in the ground frame that rolls with the
# wearer. Cell (i, j) covers x from i * CELL to (i + 1) * CELL, and y likewise.
#
# Heights count from the floor: the level on which the lower foot stands, and the ramps that join
# it. Other levels are raised or sunken columns at their own heights, until a foot makes them the
# floor.
from libc.math cimport NAN, floor, isnan
from libc.stdint cimport int16_t, int32_t, uint8_t, uint32_t

cdef enum:
    MAP_SIDE = 256              # cells; a power of two, so that rolling is a mask
    CELLS_PER_METRE = 50
    VOXEL_MM = 20
    UNSOUNDED = 255             # the spread_mm of a drop whose bottom was not seen
    MAT_MM = 28                 # the highest rug, with its noise

cdef enum:                      # what is known of a column
    UNSEEN = 0
    FLOOR = 1
    ASSUMED_FLOOR = 2           # belt that has yet to emerge
    RAISED = 3
    SUNKEN = 4

cdef struct Columns:            # arrays of MAP_SIDE * MAP_SIDE, indexed by column_index
    int32_t first[2]            # the lowest cell in the window, in x and y
    uint8_t* state
    int16_t* top_mm             # above the local floor: > 0 if RAISED, < 0 if SUNKEN, else 0
    uint8_t* spread_mm          # standard deviation of top_mm
    uint32_t* occupancy         # bit k: something is k to k + 1 voxels above the floor, or higher
    float* mean_height          # m, whatever the state: also of floor, which strays by a little
    float position_spread       # m, standard deviation of where things are, from the feet
    # m ahead of a planted toe that need not have been seen, since the shoe hides it. Negative if
    # the floor in view lies lower than the ankles suggest, and may be the foot of a drop.
    float hidden_by_toes
    double ankle_z              # of a foot that stands on the floor; NaN before a frame has said


cdef inline int32_t cell_of(double metres) noexcept nogil:
    return <int32_t>floor(metres * CELLS_PER_METRE)


cdef inline bint in_window(const Columns* columns, int32_t i, int32_t j) noexcept nogil:
    """Cells outside the window are unseen."""
    return (<uint32_t>(i - columns.first[0]) < <uint32_t>MAP_SIDE
            and <uint32_t>(j - columns.first[1]) < <uint32_t>MAP_SIDE)


cdef inline int32_t column_index(int32_t i, int32_t j) noexcept nogil:
    """Neighbours in y are neighbours in memory, except where the window wraps."""
    return (i & (MAP_SIDE - 1)) * MAP_SIDE + (j & (MAP_SIDE - 1))


cdef inline float height_of(const Columns* columns, int32_t i, int32_t j) noexcept nogil:
    """NaN where the surface itself was not seen."""
    cdef int index = column_index(i, j), state = columns.state[index]
    if not in_window(columns, i, j) or state == UNSEEN or (
            state == SUNKEN and columns.spread_mm[index] == UNSOUNDED):
        return NAN
    return <float>0.001 * columns.top_mm[index]


cdef inline float median_seen(float* heights, int count) noexcept nogil:
    """NaN unless a third of them were seen. It sorts them."""
    cdef int seen = 0, k, place
    cdef float height
    for k in range(count):
        height, place = heights[k], seen
        if not isnan(height):
            while place and heights[place - 1] > height:
                heights[place] = heights[place - 1]
                place -= 1
            heights[place] = height
            seen += 1
    return heights[seen // 2] if 3 * seen >= count else NAN


cdef inline float height_around(const Columns* columns, const double* ankle,
                                const float* heading) noexcept nogil:
    """Of the ground under the middle of a sole."""
    cdef float heights[9]
    cdef int i = cell_of(ankle[0] + 0.06 * heading[0]), j = cell_of(ankle[1] + 0.06 * heading[1]), k
    for k in range(9):
        heights[k] = height_of(columns, i + 2 * (k // 3 - 1), j + 2 * (k % 3 - 1))
    return median_seen(heights, 9)
