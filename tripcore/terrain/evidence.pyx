"""Gathers evidence in the columns over frames."""

from libc.math cimport fabsf, sqrtf
from libc.stdint cimport int16_t, uint8_t
from libc.string cimport memchr

from tripcore.simd cimport floats_in, floats_out, vectorised
from tripcore.terrain.columns cimport FLOOR, MAP_SIDE, RAISED, SUNKEN, UNSOUNDED
from tripcore.terrain.grid cimport ROLL_STEP, Cells, ColumnGrid, nearest_whole, voxels_of
from tripcore.terrain.hidden cimport look_under, sound, tell_drops_from_images
from tripcore.terrain.relief cimport NO_HEIGHT
from tripcore.terrain.survey cimport SIDE_CELLS, Run, Sighted, Survey

# Gains are the share of a running mean that one frame gets. Sigmas are standard deviations as
# measured from the bulk of a frame's noise, whose tails reach 20 of them.
cdef struct Rules:
    float least_gain, surprised_gain, top_gain
    float twice_sigmas, once_sigmas     # a surprise, in two frames running or in one
    float step_sigmas, least_step       # the most that an unsurprising frame can differ by
    float clip_sigmas, least_clip       # the most that a height can count for
    float sigmas, young_sigmas          # a hazard, and how much more while it rests on one frame
    float lone_sigmas                   # ... and again if its neighbours do not bear it out
    float least_rise, drop_factor       # m; a drop must be so many times as deep
    float holding                       # of that threshold, once it has been passed
    float doubtful                      # m; not yet a hazard, but too far out to call floor

cdef Rules RULES = Rules(
    least_gain=0.08, surprised_gain=0.5, top_gain=0.15, twice_sigmas=13, once_sigmas=45,
    step_sigmas=5, least_step=0.012, clip_sigmas=27, least_clip=0.03, sigmas=6, young_sigmas=8,
    lone_sigmas=11, least_rise=0.008, drop_factor=1.5, holding=0.75, doubtful=0.025)

cdef enum:
    DARK_FRAMES = 8             # with no return, before known floor is unseen again

cdef float LONE_FRAME_SIGMAS = 4
cdef float YOUNG = 0.5          # of one frame's noise: a spread above this rests on a few frames


cdef inline void blend(Cells* cells, Py_ssize_t first, Py_ssize_t count, floats_in heights,
                       floats_in noises, floats_in least_drops, float likeness, Rules rules,
                       floats_out gains) noexcept nogil:
    """Move each mean and its spread towards the height seen. The gain is 0 where there is none."""
    cdef float height, noise, spread, last, doubt, change, agreed, shared, gain, kept, clip
    cdef float zero = 0, one = 1, two = 2, unseen = NO_HEIGHT
    cdef int seen, fresh, surprised
    cdef Py_ssize_t k
    for k in range(count):
        height, noise = heights[k], noises[k]
        spread, last = cells.spread[first + k], cells.change[first + k]
        seen, fresh = height < unseen, spread == zero
        doubt, change = spread * spread + noise * noise, height - cells.top[first + k]
        agreed = min(change * change, last * last) if change * last > zero else zero
        surprised = ((agreed * (one - likeness) > rules.twice_sigmas * rules.twice_sigmas * doubt)
                     | (change * change > rules.once_sigmas * rules.once_sigmas * doubt))
        cells.change[first + k] = (zero if fresh else change) if seen else last

        # The Kalman gain for noise that is partly shared with what the column already holds.
        shared = likeness * spread * noise
        gain = max((spread * spread - shared) / (doubt - two * shared), rules.least_gain)
        gain = max(gain, rules.surprised_gain) if surprised else gain
        gain = one if fresh else min(gain, one)
        gains[k] = gain = gain if seen else zero
        kept = one - gain

        clip = max(rules.least_clip, rules.clip_sigmas * noise, two * least_drops[k])
        change = min(max(height, -clip), clip) - cells.lift[first + k]
        clip = two * clip if surprised | fresh else max(rules.step_sigmas * noise, rules.least_step)
        cells.lift[first + k] += gain * min(max(change, -clip), clip)
        cells.spread[first + k] = sqrtf(kept * kept * spread * spread + gain * gain * noise * noise
                                        + two * gain * kept * shared)


cdef inline int backs(float neighbour, float lift) noexcept nogil:
    return (neighbour * lift > <float>0.6 * lift * lift) & (neighbour < <float>NO_HEIGHT)


cdef inline void judge(Cells* cells, Py_ssize_t first, Py_ssize_t count, floats_in heights,
                       floats_in noises, floats_in least_drops, floats_in gains, Rules rules,
                       int* states) noexcept nogil:
    """Set the state and the top of each column that was seen."""
    cdef float height, noise, gain, lift, spread, top, youth, needed, zero = 0, one = 1
    cdef int seen, lone, uneven, level, state
    cdef Py_ssize_t k
    for k in range(count):
        height, noise, gain, seen = heights[k], noises[k], gains[k], gains[k] > zero
        lift, spread, top = cells.lift[first + k], cells.spread[first + k], cells.top[first + k]
        youth = min(spread / noise, one)
        lone = (backs(heights[k - 2], lift) + backs(heights[k - 1], lift)
                + backs(heights[k + 1], lift) + backs(heights[k + 2], lift)) < 2
        needed = spread * (rules.sigmas + youth * (rules.young_sigmas
                                                   + lone * youth * rules.lone_sigmas))
        needed = max(needed, rules.least_rise)
        needed = needed if lift > zero else max(needed * rules.drop_factor, least_drops[k])
        uneven = fabsf(lift) > (needed * rules.holding if states[k] >= RAISED else needed)
        level = fabsf(lift) < max(rules.doubtful, rules.sigmas * spread)
        state = uneven * (RAISED + (lift < zero) * (SUNKEN - RAISED)) + (level > uneven) * FLOOR
        states[k] += seen * (state - states[k])

        # A frame that misses a thin obstacle must not lower its top.
        gain = one if fabsf(height) - fabsf(top) > rules.clip_sigmas * noise else gain
        gain = max(gain, rules.top_gain) if height * lift > <float>0.5 * lift * lift else zero
        top += gain * (height - top)
        top = top if uneven & (top * lift > lift * lift) else lift
        cells.top[first + k] = top if seen else cells.top[first + k]


cdef inline void darken(Cells* cells, Py_ssize_t first, Py_ssize_t count, floats_in heights,
                        int* states) noexcept nogil:
    """Something too dark to measure may have been put on floor that was seen before."""
    cdef float unseen = NO_HEIGHT
    cdef int frames, kept
    cdef Py_ssize_t k
    for k in range(count):
        frames = (cells.darkness[first + k] + (heights[k] > unseen)) * (heights[k] >= unseen)
        cells.darkness[first + k] = min(frames, <int>DARK_FRAMES)
        kept = (states[k] != FLOOR) | (frames < DARK_FRAMES)
        states[k] *= kept
        cells.spread[first + k] *= kept


cdef inline void publish(Cells* cells, Py_ssize_t first, const int* states) noexcept nogil:
    """Write one group of ROLL_STEP columns as the checker reads them."""
    cdef int tops[ROLL_STEP]
    cdef int spreads[ROLL_STEP]
    cdef int undersides[ROLL_STEP]
    cdef float thousand = 1000
    cdef Py_ssize_t k
    for k in range(ROLL_STEP):
        undersides[k] = cells.underside[first + k]
    for k in range(ROLL_STEP):
        tops[k] = nearest_whole(thousand * cells.top[first + k]) * (states[k] >= RAISED)
        spreads[k] = min(nearest_whole(thousand * cells.spread[first + k] + <float>0.49),
                         UNSOUNDED - 1)
        cells.occupancy[first + k] = voxels_of(tops[k], undersides[k]) * (states[k] == RAISED)
    for k in range(ROLL_STEP):
        cells.state[first + k] = <uint8_t>states[k]
        cells.top_mm[first + k] = <int16_t>tops[k]
        cells.spread_mm[first + k] = <uint8_t>spreads[k]


cdef vectorised update(Cells* cells, Py_ssize_t first, Py_ssize_t count, floats_in heights,
                       floats_in noises, floats_in least_drops, float likeness,
                       Rules rules) noexcept nogil:
    cdef float gains[MAP_SIDE]
    cdef int states[MAP_SIDE]   # words, since a loop over bytes would leave long remainders
    cdef Py_ssize_t k, group
    for group in range(count // ROLL_STEP):
        for k in range(ROLL_STEP):
            states[group * ROLL_STEP + k] = cells.state[first + group * ROLL_STEP + k]
    blend(cells, first, count, heights, noises, least_drops, likeness, rules, gains)
    judge(cells, first, count, heights, noises, least_drops, gains, rules, states)
    darken(cells, first, count, heights, states)
    for group in range(count // ROLL_STEP):
        publish(cells, first + group * ROLL_STEP, states + group * ROLL_STEP)


cdef void carve(ColumnGrid grid, Survey survey, const Run* run,
                const Sighted* sighted) noexcept nogil:
    cdef Cells* cells = &grid.cells
    cdef int k, index
    for k in range(run.count):
        index = run.index + k
        if (cells.state[index] == RAISED and sighted.height[SIDE_CELLS + k] >= NO_HEIGHT
                and not cells.underside[index]):
            if not survey.is_smear(run, k, cells.top[index], sighted.noise[k]):
                cells.change[index] = 0
            elif (cells.change[index] == -cells.top[index]      # the last frame said so too
                  or cells.spread[index] > YOUNG * sighted.noise[k]):
                grid.forget(index, 1)
            else:
                cells.change[index] = -cells.top[index]


cdef inline bint holds(ColumnGrid grid, const Run* run, int state) noexcept nogil:
    return memchr(&grid.cells.state[run.index], state, run.count) != NULL


cdef void weigh(ColumnGrid grid, Survey survey) noexcept nogil:
    cdef Sighted sighted
    cdef const Run* run
    cdef Rules rules = RULES
    cdef int k
    if survey.only_frame:  # its columns are judged in groups, which outvote the noise
        rules.young_sigmas, rules.sigmas = 0, LONE_FRAME_SIGMAS
    for k in range(survey.run_count):
        run = &survey.runs[k]
        survey.sight(run, &grid.cells, &sighted)
        look_under(&grid.cells, survey, run, &sighted)
        update(&grid.cells, run.index, run.count & -ROLL_STEP, &sighted.height[SIDE_CELLS],
               sighted.noise, sighted.least_drop, survey.pattern.likeness, rules)
        if holds(grid, run, RAISED):
            carve(grid, survey, run, &sighted)
        if holds(grid, run, SUNKEN):
            sound(&grid.cells, survey, run, &sighted)
        if sighted.deep:
            tell_drops_from_images(&grid.cells, survey, run, &sighted)
