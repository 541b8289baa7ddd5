"""Reads the map in a walker's own frame."""

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy

from tripcore.codes cimport BELT_ASSUMED_FLAT, UNSEEN_GROUND
from tripcore.terrain.columns cimport (
    ASSUMED_FLOOR, CELLS_PER_METRE, FLOOR, MAP_SIDE, MAT_MM, RAISED, UNSEEN, VOXEL_MM, cell_of,
    column_index, in_window,
)

cdef float CELL = 1.0 / CELLS_PER_METRE
cdef float SURVEY_STEP = 0.04       # m between looks along the lane
cdef float SURVEY_SIDE = 0.03       # m from the lane's middle to the looks beside it
cdef int UNSEEN_LOOKS = 2           # in a row; a smaller gap is a dropout of the camera
cdef int MAX_LOOKS = 80, MAX_SIDES = 8
cdef int SPECK_MM = 30
cdef int THIN_MM = 20, SHALLOW_MM = 25      # a mat as it is, and its far end as it may be measured
cdef float EDGE = 5, MAT_DEPTH = 6  # cells over which an edge rises, and a mat goes on
cdef float ABRUPT = 0.45            # of its height, under which the ground before an edge lies
cdef int RIM = 4                    # cells; even


cdef inline bint any_hazard(uint64_t states) noexcept nogil:
    """Of eight states at once: one more than RAISED or SUNKEN has bit 2 set."""
    return (states + 0x0101010101010101ULL) & 0x0404040404040404ULL != 0


cdef inline bint is_speck(const Columns* columns, int32_t i, int32_t j) noexcept nogil:
    """One or two low columns by themselves are noise, which a still camera cannot average out."""
    cdef int own = column_index(i, j), alike = 0, x, y
    for x in range(-1, 2):
        for y in range(-1, 2):
            alike += columns.state[column_index(i + x, j + y)] == columns.state[own]
    return alike < 3


cdef inline bint is_lower(const Columns* columns, int32_t i, int32_t j, float x,
                          float y) noexcept nogil:
    """The column so many cells from this one is much lower, or was not seen."""
    cdef int other = column_index(i + <int>x, j + <int>y)
    return columns.state[other] == UNSEEN or (
        columns.mean_height[other] < ABRUPT * columns.mean_height[column_index(i, j)])


cdef inline bint is_edge(const Columns* columns, int32_t i, int32_t j, float x,
                         float y) noexcept nogil:
    """To a foot that heads along (x, y)."""
    return (is_lower(columns, i, j, -EDGE * x, -EDGE * y)
            or is_lower(columns, i, j, -EDGE * y, EDGE * x)
            or is_lower(columns, i, j, EDGE * y, -EDGE * x))


cdef bint is_ground(const Columns* columns, int32_t i, int32_t j, float x, float y) noexcept nogil:
    """Of a low column: noise, the top of a mat or the floor beyond one."""
    cdef int top = columns.top_mm[column_index(i, j)]
    return (-SHALLOW_MM <= top < 0 or 0 < top <= MAT_MM and not is_edge(columns, i, j, x, y)
            or is_speck(columns, i, j))


cdef inline float underside_of(uint32_t voxels) noexcept nogil:
    cdef int layer = 0
    while voxels and not voxels >> layer & 1:
        layer += 1
    return <float>(0.001 * VOXEL_MM) * layer


cdef void gather(const Columns* columns, const Strip* strip, bint floor_too,
                 Cells* out) noexcept nogil:
    cdef int32_t first[2]
    cdef int32_t last[2]
    cdef double middle[2]
    cdef float half_length = (strip.along[1] - strip.along[0]) / 2
    cdef float half_width = (strip.across[1] - strip.across[0]) / 2
    cdef float x = strip.direction[0], y = strip.direction[1], reach
    cdef int axis
    to_ground(strip, strip.along[0] + half_length, strip.across[0] + half_width, middle)
    for axis in range(2):
        reach = (half_length * abs(strip.direction[axis])
                 + half_width * abs(strip.direction[1 - axis]))
        first[axis] = max(cell_of(middle[axis] - reach), columns.first[axis])
        last[axis] = min(cell_of(middle[axis] + reach), columns.first[axis] + MAP_SIDE - 1)

    cdef float corner[2]  # the centre of the first cell
    middle[:] = [(first[0] + 0.5) / CELLS_PER_METRE, (first[1] + 0.5) / CELLS_PER_METRE]
    to_strip(strip, middle, corner)
    cdef int32_t i, j, word, index
    cdef float along, across
    cdef uint64_t states
    cdef bint rim
    cdef Strip bounds = strip[0]  # a local cannot overlap the output
    cdef int count = 0, top, least = FLOOR if floor_too else RAISED
    for i in range(first[0], last[0] + 1):
        for word in range(first[1] & ~7, last[1] + 1, 8):  # aligned, so that none wraps
            memcpy(&states, &columns.state[column_index(i, word)], 8)
            if not (floor_too or any_hazard(states)):
                continue
            for j in range(max(word, first[1]), min(word + 7, last[1]) + 1):
                index = column_index(i, j)
                if columns.state[index] < least:
                    continue
                along = corner[0] + CELL * ((i - first[0]) * x + (j - first[1]) * y)
                across = corner[1] + CELL * ((j - first[1]) * x - (i - first[0]) * y)
                if not (bounds.along[0] <= along < bounds.along[1] and count < MAX_CELLS
                        and bounds.across[0] <= across < bounds.across[1]):
                    continue
                top, rim = columns.top_mm[index], False
                if -SPECK_MM < top < SPECK_MM and top:
                    if is_ground(columns, i, j, x, y):
                        if not floor_too:
                            continue
                        top = 0
                    rim = 0 < top <= THIN_MM or 0 < top <= MAT_MM and not is_lower(
                        columns, i, j, MAT_DEPTH * x, MAT_DEPTH * y)
                out.cells[count] = Cell(along, across, top * <float>0.001,
                                        columns.spread_mm[index] * <float>0.001,
                                        underside_of(columns.occupancy[index]), rim)
                count += 1
    out.count = count


cdef float full_height(const Columns* columns, const double* position, float top) noexcept nogil:
    cdef int32_t x = cell_of(position[0]), y = cell_of(position[1]), i, j
    cdef int sign = 1 if top > 0 else -1, most = 0
    for i in range(x - RIM, x + RIM + 1, 2):
        for j in range(y - RIM, y + RIM + 1, 2):
            if in_window(columns, i, j):
                most = max(most, sign * columns.top_mm[column_index(i, j)])
    return sign * most * <float>0.001


cdef inline int state_at(const Columns* columns, float i, float j) noexcept nogil:
    """In cells from the window's corner, where truncation is as good as floor() and cheaper."""
    if not (0 <= i < MAP_SIDE and 0 <= j < MAP_SIDE):
        return UNSEEN
    return columns.state[column_index(columns.first[0] + <int>i, columns.first[1] + <int>j)]


cdef uint32_t survey(const Columns* columns, const Strip* strip, float* along, const float* across,
                     int count, float half_width) noexcept nogil:
    cdef uint32_t reasons = 0
    cdef int point = 0, in_a_row = 0, look, side, state, unseen
    cdef int sides = <int>min(half_width / SURVEY_SIDE, MAX_SIDES)
    cdef float place, i, j, x = CELLS_PER_METRE * strip.direction[0]
    cdef float y = CELLS_PER_METRE * strip.direction[1]
    cdef float first_i = strip.origin[0] * CELLS_PER_METRE - columns.first[0]
    cdef float first_j = strip.origin[1] * CELLS_PER_METRE - columns.first[1]
    for look in range(MAX_LOOKS):
        place = along[0] + look * SURVEY_STEP
        while point < count and along[point] < place:
            point += 1
        if point == count:
            break
        i, j = first_i + place * x - across[point] * y, first_j + place * y + across[point] * x
        state = state_at(columns, i, j)
        unseen = state == UNSEEN
        reasons |= BELT_ASSUMED_FLAT * (state == ASSUMED_FLOOR)
        # A shoe's own lane is mostly seen if its middle is.
        for side in range(1, sides + 1 if unseen or sides > 1 else 0):
            place = side * SURVEY_SIDE
            unseen += ((state_at(columns, i - place * y, j + place * x) == UNSEEN)
                       + (state_at(columns, i + place * y, j - place * x) == UNSEEN))
        in_a_row = in_a_row + 1 if unseen >= 2 else 0
        if in_a_row == UNSEEN_LOOKS:
            along[count - 1] = along[0] + (look - UNSEEN_LOOKS) * SURVEY_STEP
            return reasons | UNSEEN_GROUND
    return reasons
