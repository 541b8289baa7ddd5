# The map as the checker reads it: a square of 2 cm columns in the ground frame that rolls with the
# wearer. Cell (i, j) covers x from i * CELL to (i + 1) * CELL, and y likewise.
from libc.math cimport floor
from libc.stdint cimport int16_t, int32_t, uint8_t, uint32_t

cdef enum:
    MAP_SIDE = 256              # cells; a power of two, so that rolling is a mask
    CELLS_PER_METRE = 50
    VOXEL_MM = 20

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
    uint32_t* occupancy         # bit k: something is k to k + 1 voxels above the floor
    float position_spread       # m, standard deviation of where things are, from the feet
    # m ahead of a planted toe that need not have been seen, since the shoe hides it. Negative if
    # the floor in view lies lower than the ankles suggest, and may be the foot of a drop.
    float hidden_by_toes


cdef inline int32_t cell_of(double metres) noexcept nogil:
    return <int32_t>floor(metres * CELLS_PER_METRE)


cdef inline bint in_window(const Columns* columns, int32_t i, int32_t j) noexcept nogil:
    """Cells outside the window are unseen."""
    return (<uint32_t>(i - columns.first[0]) < <uint32_t>MAP_SIDE
            and <uint32_t>(j - columns.first[1]) < <uint32_t>MAP_SIDE)


cdef inline int32_t column_index(int32_t i, int32_t j) noexcept nogil:
    """Neighbours in y are neighbours in memory, except where the window wraps."""
    return (i & (MAP_SIDE - 1)) * MAP_SIDE + (j & (MAP_SIDE - 1))
