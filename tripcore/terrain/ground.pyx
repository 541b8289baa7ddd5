"""Names the ground ahead, and measures it."""

from libc.math cimport INFINITY, NAN, fabsf, sqrtf
from libc.string cimport memset

from tripcore.terrain.ramps cimport least_ramp
from tripcore.terrain.treads cimport (Lane, Tread, Treads, find_treads, holds_a_foot, is_stair,
                                      rise_onto, tread_at)

cdef struct Rules:              # m
    float behind, ahead         # of the toe, that are looked at
    float overlap               # of the toe and an edge that is still ahead
    float half_width            # of the lane, and
    float aside                 # from its middle to the narrow lanes that show an edge's width
    float least_step, highest_step
    float least_seen            # of level ground ahead, and
    float least_stair           # ... of a stair's tread
    float alike                 # rises of one flight
    int averaged                # stairs

cdef Rules RULES = Rules(
    behind=0.6, ahead=2.1, overlap=0.06, half_width=0.12, aside=0.24, least_step=0.04,
    highest_step=0.3, least_seen=0.6, least_stair=0.05, alike=0.05, averaged=3)


cdef bint is_of_flight(const Treads* treads, int index) noexcept nogil:
    return (is_stair(treads, index)
            and fabsf(rise_onto(treads, index) - rise_onto(treads, index + 1)) < RULES.alike
            and min(treads.each[index].seen, treads.each[index + 1].seen) > RULES.least_stair)


cdef int next_edge(const Treads* treads) noexcept nogil:
    """The tread beyond it, or -1. Things that stand on the ground are looked past."""
    cdef int own = max(tread_at(treads, -RULES.overlap), 0), index
    cdef float height = treads.each[own].height, rise
    for index in range(own + 1, treads.count):
        rise = treads.each[index].height - height
        if fabsf(rise) < RULES.least_step:
            continue
        if fabsf(treads.each[index - 1].height - height) < RULES.least_step and (
                rise < RULES.highest_step) and (
                holds_a_foot(treads, index) or is_of_flight(treads, index - 1)
                or rise < 0 and stays_below(treads, index, height)):
            return index
    return -1


cdef bint stays_below(const Treads* treads, int index, float height) noexcept nogil:
    """Stairs that lead down may show only glimpses, unlike the bottom of a hole."""
    cdef int last = index
    while last + 1 < treads.count and treads.each[last + 1].height < height - RULES.least_step:
        last += 1
    return treads.each[last].end - treads.each[index].start > RULES.least_seen


cdef float same_edge(const Columns* columns, Lane lane, float left, const Tread* tread,
                     float rise) noexcept nogil:
    """How much further on it lies in a lane to the left; NaN if it does not reach there."""
    cdef Treads treads
    cdef float further = NAN
    cdef int index
    lane.left, lane.half_width = left, RULES.half_width / 4
    lane.along[:] = [tread.start - 2 * RULES.aside, tread.start + 4 * RULES.aside]
    find_treads(columns, &lane, &treads)
    for index in range(1, treads.count):
        if (fabsf(treads.each[index - 1].height - tread.height + rise) < RULES.least_step
                and rise_onto(&treads, index) / rise > 0.5
                and fabsf(treads.each[index].start - tread.start) < RULES.aside):
            further = treads.each[index].start - tread.start
    return further


cdef void measure_flight(const Treads* treads, int first, Ground* out) noexcept nogil:
    """From the stair `first` on. The run is that along the lane."""
    cdef int last = first
    while last - first + 1 < RULES.averaged and is_of_flight(treads, last + 1):
        last += 1
    while last - first + 1 < RULES.averaged and is_of_flight(treads, first - 1):
        first -= 1
    out.run = (treads.each[last].end - treads.each[first].start) / (last - first + 1)
    out.rise = (treads.each[last + 1].height - treads.each[first - 1].height) / (last - first + 2)


cdef bint find_steps(const Columns* columns, const Lane* lane, const Treads* treads,
                     Ahead* out) noexcept nogil:
    cdef int index = next_edge(treads), axis
    if index < 0:
        return False
    cdef const Tread* tread = &treads.each[index]
    cdef float rise = rise_onto(treads, index)
    cdef float left = same_edge(columns, lane[0], RULES.aside, tread, rise)
    cdef float right = same_edge(columns, lane[0], -RULES.aside, tread, rise)
    cdef int sides = (left == left) + (right == right)
    cdef int stair = index if is_of_flight(treads, index) else index - 1
    cdef bint stairs = is_of_flight(treads, stair)
    if sides < (1 if stairs or rise < 0 else 2):
        return False
    cdef float skew = ((left if left == left else 0) - (right if right == right else 0)) / (
        sides * RULES.aside)
    cdef float cosine = 1 / sqrtf(1 + skew * skew)
    out.ground.kind, out.ground.rise = (STAIRS_UP if stairs else STEP_UP) + (rise < 0), rise
    out.ground.distance = tread.start
    if stairs:
        measure_flight(treads, stair, &out.ground)
        out.ground.run *= cosine
        out.ground.slope = out.ground.rise / out.ground.run
    for axis in range(2):
        out.edge[axis] = lane.origin[axis] + tread.start * lane.direction[axis]
    out.normal[:] = [cosine * (lane.direction[0] + skew * lane.direction[1]),
                     cosine * (lane.direction[1] - skew * lane.direction[0])]
    return True


cdef Ahead look_ahead(const Columns* columns, Ramps ramps, const double* toe,
                      const float* heading) noexcept nogil:
    cdef Lane lane
    cdef Treads treads
    cdef Ahead ahead, ramp
    cdef float seen = 0, slope = ramps.grade[0] * heading[0] + ramps.grade[1] * heading[1]
    cdef float facing = ramps.bend.direction[0] * heading[0] + ramps.bend.direction[1] * heading[1]
    cdef int index
    memset(&ahead, 0, sizeof(Ahead))
    lane.origin[:], lane.direction[:] = [toe[0], toe[1]], [heading[0], heading[1]]
    lane.along[:], lane.left, lane.half_width = [-RULES.behind, RULES.ahead], 0, RULES.half_width
    ramp = ahead
    if fabsf(slope) < least_ramp() and ramps.has_bend() and facing > 0.5:
        slope += ramps.bend.change * facing
        ramp.edge, ramp.normal = ramps.bend.point, ramps.bend.direction
    ramp.ground.kind, ramp.ground.slope = RAMP_UP + (slope < 0), slope
    cdef double to_ramp = seen_from(&ramp, toe, heading).distance if (
        fabsf(slope) >= least_ramp()) else INFINITY

    find_treads(columns, &lane, &treads)
    if treads.count and find_steps(columns, &lane, &treads, &ahead) and (
            ahead.ground.distance < (to_ramp or 2 * RULES.least_seen)):
        return ahead
    if to_ramp < RULES.ahead:
        return ramp
    for index in range(treads.count):
        seen += min(treads.each[index].seen, max(treads.each[index].end, 0))
    memset(&ahead, 0, sizeof(Ahead))
    ahead.ground.kind = LEVEL if seen > RULES.least_seen / 2 else UNKNOWN_GROUND
    return ahead


cdef void blank_absent(Ground* ground) noexcept nogil:
    cdef bint step = STEP_UP <= ground.kind < STAIRS_UP
    if ground.kind <= LEVEL:
        ground.distance = NAN
    if not (has_edges(ground) or ground.kind == LEVEL):
        ground.rise = NAN
    if step or not has_edges(ground):
        ground.run = NAN
    if step or ground.kind == UNKNOWN_GROUND:
        ground.slope = NAN


def blanked(Ground ground):
    blank_absent(&ground)
    return ground
