"""Covers hazardous columns with a few boxes."""

from tripcore.risk.strip cimport Cell

cdef enum:
    LANES = 12                      # side by side, so that a slanting cable is not one big box
    LANE_BLOCKS = MAX_BLOCKS // LANES

cdef float HALF_CELL = 0.01         # m; the far side is in shadow, so it gets the benefit
cdef float BRIDGED = 0.07           # m within which columns are one thing
cdef float ALIKE = 0.03             # m by which neighbours may differ and still be joined
cdef float WALL = 1.0               # m: the top of a box that holds both a drop and an obstacle


cdef inline void join(Block* block, const Block* other) noexcept nogil:
    block.along[0] = min(block.along[0], other.along[0])
    block.along[1] = max(block.along[1], other.along[1])
    block.across[0] = min(block.across[0], other.across[0])
    block.across[1] = max(block.across[1], other.across[1])
    block.top = max(block.top, other.top) if block.top * other.top > 0 else WALL
    block.rim &= other.rim


cdef inline float apart(const float* first, const float* second) noexcept nogil:
    return max(first[0] - second[1], second[0] - first[1])


cdef inline int add_to_lane(Block* lane, int count, const Cell* cell) noexcept nogil:
    cdef Block column
    cdef int index, nearest = 0
    column.along[:] = [cell.along, cell.along + HALF_CELL]
    column.across[:] = [cell.across, cell.across]
    column.top, column.rim = cell.top, cell.rim
    for index in range(count):
        if apart(lane[index].along, column.along) < BRIDGED and lane[index].top * cell.top > 0:
            join(&lane[index], &column)
            return count
    if count < LANE_BLOCKS:
        lane[count] = column
        return count + 1
    for index in range(count):
        if apart(lane[index].along, column.along) < apart(lane[nearest].along, column.along):
            nearest = index
    join(&lane[nearest], &column)
    return count


cdef inline void add_block(Blocks* out, const Block* block) noexcept nogil:
    cdef Block* other
    cdef int index
    for index in range(out.count):
        other = &out.blocks[index]
        if (apart(other.across, block.across) < BRIDGED and other.top * block.top > 0
                and abs(other.along[0] - block.along[0]) < ALIKE
                and abs(other.along[1] - block.along[1]) < ALIKE
                and (block.top < 0 or abs(other.top - block.top) < ALIKE)):
            join(other, block)
            return
    out.blocks[out.count] = block[0]
    out.count += 1


cdef void cover(const Cells* cells, const Strip* strip, Blocks* out) noexcept nogil:
    cdef Block lanes[LANES][LANE_BLOCKS]
    cdef int counts[LANES]
    cdef float per_metre = LANES / (strip.across[1] - strip.across[0])
    cdef int lane, index
    for lane in range(LANES):
        counts[lane] = 0
    for index in range(cells.count):
        lane = min(<int>((cells.cells[index].across - strip.across[0]) * per_metre), LANES - 1)
        counts[lane] = add_to_lane(lanes[lane], counts[lane], &cells.cells[index])
    out.count = 0
    for lane in range(LANES):
        for index in range(counts[lane]):
            add_block(out, &lanes[lane][index])
