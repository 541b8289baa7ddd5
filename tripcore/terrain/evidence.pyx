"""Gathers evidence in the columns over frames."""

from libc.math cimport fabsf, sqrtf
from libc.stdint cimport int16_t, uint8_t, uint32_t
from libc.string cimport memchr

from tripcore.simd cimport vectorised
from tripcore.terrain.columns cimport FLOOR, MAP_SIDE, RAISED, SUNKEN, VOXEL_MM
from tripcore.terrain.grid cimport ROLL_STEP, Cells, ColumnGrid, nearest_whole
from tripcore.terrain.survey cimport Run, Sighted, Survey

cdef struct Rules:
    float least_gain, surprised_gain, top_gain
    float twice_sigmas, once_sigmas, step_sigmas, clip_sigmas, sigmas, young_sigmas
    float least_rise, least_drop, least_clip    # m
    float holding                               # of the threshold, once it has been passed

cdef Rules RULES = Rules(
    least_gain=0.08, surprised_gain=0.5, top_gain=0.15, twice_sigmas=8.5, once_sigmas=30,
    step_sigmas=5, clip_sigmas=22, sigmas=8, young_sigmas=6, least_rise=0.008, least_drop=0.012,
    least_clip=0.03, holding=0.75)

cdef float HIGHEST_SEEN = 2, YOUNG = 0.5

def tune(**k):
    global RULES
    cdef dict d = RULES
    d.update(k)
    RULES = d


cdef inline void narrow(const int* states, const int* tops, const int* spreads, Cells* cells,
                        Py_ssize_t first) noexcept nogil:
    cdef Py_ssize_t k
    for k in range(ROLL_STEP):
        cells.state[first + k] = <uint8_t>states[k]
        cells.top_mm[first + k] = <int16_t>tops[k]
        cells.spread_mm[first + k] = <uint8_t>spreads[k]


cdef vectorised update(Cells* cells, Py_ssize_t first, Py_ssize_t count, const Sighted* sighted,
                       float likeness, Rules rules) noexcept nogil:
    cdef int states[MAP_SIDE]
    cdef int tops[MAP_SIDE]
    cdef int spreads[MAP_SIDE]
    cdef float height, noise, lift, spread, top, clip, change, shared, doubt, gain, kept, needed, last, agreed
    cdef float zero = 0, one = 1, half = 0.5, two = 2, thousand = 1000
    cdef int state, seen, fresh, uneven, surprised
    cdef Py_ssize_t k, group
    for group in range(count // ROLL_STEP):    # a loop over bytes would take 64 at a time
        for k in range(ROLL_STEP):
            states[group * ROLL_STEP + k] = cells.state[first + group * ROLL_STEP + k]
    for k in range(count):
        height, noise = sighted.height[k], sighted.noise[k]
        lift, spread, top = cells.lift[first + k], cells.spread[first + k], cells.top[first + k]
        state = states[k]
        seen, fresh = height < two, spread == zero

        # A surprise is a change that two frames running agree on, or one far past any noise.
        doubt = spread * spread + noise * noise
        change, last = height - top, cells.change[first + k]
        agreed = min(change * change, last * last) if change * last > zero else zero
        surprised = ((agreed * (one - likeness) > rules.twice_sigmas * rules.twice_sigmas * doubt)
                     | (change * change > rules.once_sigmas * rules.once_sigmas * doubt))
        cells.change[first + k] = (zero if fresh else change) if seen else last

        shared = likeness * spread * noise
        gain = max((spread * spread - shared) / (doubt - two * shared), rules.least_gain)
        gain = max(gain, rules.surprised_gain) if surprised else gain
        gain = one if fresh else min(gain, one)
        gain = gain if seen else zero
        kept = one - gain
        clip = max(rules.least_clip, rules.clip_sigmas * noise)
        change = min(max(height, -clip), clip) - lift
        clip = clip * two if surprised | fresh else rules.step_sigmas * sqrtf(doubt)
        lift += gain * min(max(change, -clip), clip)
        spread = sqrtf(kept * kept * spread * spread + gain * gain * noise * noise
                       + two * gain * kept * shared)

        # One frame's noise has long tails, which a mean over many has not.
        needed = spread * (rules.sigmas + rules.young_sigmas * min(spread / noise, one))
        needed = max(needed, rules.least_rise if lift > zero else rules.least_drop)
        needed = needed * rules.holding if state >= RAISED else needed
        uneven = fabsf(lift) > needed

        # A frame that misses a thin obstacle, or sees only its side, must not lower its top much.
        gain = max(gain, rules.top_gain) if seen & (height * lift > half * lift * lift) else zero
        gain = one if (gain > zero) & (fabsf(height) - fabsf(top) > rules.clip_sigmas * noise) else gain
        top += gain * (height - top)
        top = top if uneven & (top * lift > lift * lift) else lift

        cells.lift[first + k], cells.spread[first + k], cells.top[first + k] = lift, spread, top
        state = (RAISED if lift > zero else SUNKEN) if uneven else FLOOR
        states[k] = state if seen else states[k]
    for k in range(count):
        state = states[k]
        top = cells.top[first + k] if state >= RAISED else zero
        tops[k] = nearest_whole(thousand * top)
        spreads[k] = min(nearest_whole(thousand * cells.spread[first + k] + <float>0.49), 255)
        cells.occupancy[first + k] = (
            <uint32_t>0xFFFFFFFF >> (31 - min(max(<int>(top * (thousand / VOXEL_MM)), 0), 31))
            if state == RAISED else 0)
    for group in range(count // ROLL_STEP):
        k = group * ROLL_STEP
        narrow(states + k, tops + k, spreads + k, cells, first + k)


cdef void carve(ColumnGrid grid, Survey survey, const Run* run,
                const Sighted* sighted) noexcept nogil:
    cdef Cells* cells = &grid.cells
    cdef int k, index
    for k in range(run.count):
        index = run.index + k
        if cells.state[index] == RAISED and sighted.height[k] > HIGHEST_SEEN:
            if not survey.is_smear(run, k, cells.top[index], sighted.noise[k]):
                cells.change[index] = 0
            elif (cells.change[index] == -cells.top[index]      # the last frame said so too
                  or cells.spread[index] > YOUNG * sighted.noise[k]):
                grid.forget(index, 1)
            else:
                cells.change[index] = -cells.top[index]


cdef void weigh(ColumnGrid grid, Survey survey) noexcept nogil:
    cdef Sighted sighted
    cdef const Run* run
    cdef int k
    for k in range(survey.run_count):
        run = &survey.runs[k]
        survey.sight(run, &sighted)
        update(&grid.cells, run.index, run.count & -ROLL_STEP, &sighted, survey.pattern.likeness,
               RULES)
        if memchr(&grid.cells.state[run.index], RAISED, run.count):
            carve(grid, survey, run, &sighted)
