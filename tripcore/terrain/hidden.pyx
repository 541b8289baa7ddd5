"""Under overhangs, and down drops."""

from libc.math cimport fabsf, sqrtf
from libc.stdint cimport uint8_t
from libc.string cimport memchr

from tripcore.terrain.columns cimport CELLS_PER_METRE, FLOOR, RAISED, SUNKEN, UNSEEN, VOXEL_MM
from tripcore.terrain.grid cimport publish_column
from tripcore.terrain.relief cimport DEEP, NO_HEIGHT
from tripcore.terrain.survey cimport SIDE_CELLS

cdef struct Rules:              # m
    float lowest_overhang
    float reach                 # from the camera, within which overhangs are looked for
    float rung                  # between the heights at which rays are tried
    float passing               # along the floor, by which a ray must go on past a column
    float board                 # under a top, where a ray still meets it
    float bottom_gain
    float approach              # more than the image of a 1.5 m lamp takes to pass

cdef Rules RULES = Rules(lowest_overhang=0.15, reach=1.8, rung=0.08, passing=0.08, board=0.012,
                         bottom_gain=0.2, approach=0.65)
cdef float CELL = 1.0 / CELLS_PER_METRE


cdef inline float range_of(const Run* run, int k) noexcept nogil:
    return sqrtf(run.x * run.x + (run.y + CELL * k) * (run.y + CELL * k))


cdef void look_under(Cells* cells, Survey survey, const Run* run, Sighted* sighted) noexcept nogil:
    cdef float top, margin, range_, height, met, fall, known, free
    cdef float camera = survey.view.camera.position[2]
    cdef int k, index
    cdef const uint8_t* states = &cells.state[run.index]
    cdef const uint8_t* raised = <const uint8_t*>memchr(states, RAISED, run.count)
    for k in range(raised - states if raised else run.count, run.count):
        index, top = run.index + k, cells.top[run.index + k]
        if states[k] != RAISED:
            continue
        if top < RULES.lowest_overhang:
            cells.underside[index] = 0
            continue
        margin = 3 * sighted.noise[k] + <float>0.005
        if not (cells.underside[index] or fabsf(sighted.through[k]) < margin
                and range_of(run, k) < RULES.reach):
            continue
        known, range_ = cells.underside[index] * <float>(0.001 * VOXEL_MM), range_of(run, k)
        free, height = 0, RULES.rung
        while height < top - RULES.rung:
            # By so much does the ray fall as it passes the column.
            fall = (camera - height) * RULES.passing / max(range_, RULES.passing)
            met = survey.met_on_way_to(run, k, height)
            if met > max(height - fall, margin):
                # It ended before the column, which tells nothing, or in it, which may be noise.
                free = max(free, known - RULES.rung * (met < height + fall + margin))
                break
            free, height = height, height + RULES.rung
        cells.underside[index] = <int>(free * (1000 / VOXEL_MM) + <float>0.5)
        if cells.underside[index] and sighted.height[SIDE_CELLS + k] < top / 2:
            if survey.met_on_way_to(run, k, top - RULES.board) > top - RULES.rung:
                sighted.height[SIDE_CELLS + k] = NO_HEIGHT
            else:  # it has gone
                cells.underside[index] = 0


cdef void sound(Cells* cells, Survey survey, const Run* run,
                const Sighted* sighted) noexcept nogil:
    cdef float caught, bottom
    cdef int k, index
    for k in range(run.count):
        index = run.index + k
        if cells.state[index] != SUNKEN:
            cells.bottom[index] = 0
            continue
        caught, bottom = sighted.caught[k], cells.bottom[index]
        if -NO_HEIGHT / 2 < caught < 0:
            cells.bottom[index] = (
                bottom + RULES.bottom_gain * (caught - bottom) if bottom else caught)
        elif bottom and survey.met_on_way_to(run, k, bottom) < bottom - RULES.rung / 2:
            cells.bottom[index] = 0  # it was a sample that flew behind an edge
        publish_column(cells, index)


cdef void tell_drops_from_images(Cells* cells, Survey survey, const Run* run,
                                 const Sighted* sighted) noexcept nogil:
    cdef float range_
    cdef int k, index
    for k in range(run.count):
        index = run.index + k
        if sighted.height[SIDE_CELLS + k] != DEEP or cells.state[index] > FLOOR:
            continue
        range_ = range_of(run, k)
        if cells.state[index] == FLOOR:
            cells.deep_from[index] = -1
        elif cells.deep_from[index] >= 0:
            cells.deep_from[index] = max(cells.deep_from[index], range_)
        if cells.state[index] == UNSEEN and (
                survey.only_frame or cells.deep_from[index] - range_ > RULES.approach):
            cells.state[index], cells.spread[index] = SUNKEN, sighted.noise[k]
            cells.lift[index] = cells.top[index] = survey.depth_beyond(run, k)
            publish_column(cells, index)
