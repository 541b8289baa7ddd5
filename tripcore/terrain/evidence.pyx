"""Gathers evidence in the columns over frames."""

from libc.math cimport fabsf, sqrtf
from libc.stdint cimport int16_t, uint8_t, uint32_t

from tripcore.simd cimport vectorised
from tripcore.terrain.columns cimport FLOOR, MAP_SIDE, RAISED, SUNKEN, VOXEL_MM
from tripcore.terrain.grid cimport ROLL_STEP, Cells
from tripcore.terrain.survey cimport Run, Sighted

cdef struct Rules:
    float least_gain, surprised_gain, startled_gain
    float least_rise, least_drop, least_clip    # m
    float rise_sigmas, drop_sigmas
    float holding                               # of the threshold, once it has been passed

cdef Rules RULES = Rules(
    least_gain=0.15, surprised_gain=0.3, startled_gain=0.6, least_rise=0.007, least_drop=0.013,
    least_clip=0.03, rise_sigmas=5.5, drop_sigmas=6.5, holding=0.75)

def tune(**k):
    global RULES
    d = RULES
    d.update(k)
    RULES = d


cdef vectorised update(Cells* cells, Py_ssize_t first, int count, const Sighted* sighted,
                       float likeness, Rules rules) noexcept nogil:
    cdef int states[MAP_SIDE]
    cdef float height, noise, lift, spread, top, clip, change, shared, doubt, gain, kept, needed
    cdef float zero = 0, one = 1, half = 0.5
    cdef int state, seen, fresh, uneven, millimetres
    cdef Py_ssize_t k
    for k in range(count):
        states[k] = cells.state[first + k]
    for k in range(count):
        height, noise = sighted.height[k], sighted.noise[k]
        lift, spread, top = cells.lift[first + k], cells.spread[first + k], cells.top[first + k]
        state = states[k]
        seen, fresh = height < 2, spread == zero

        clip = max(rules.least_clip, 10 * noise)
        change = min(max(height, -clip), clip) - lift
        shared = likeness * spread * noise
        doubt = spread * spread + noise * noise
        gain = max((spread * spread - shared) / (doubt - 2 * shared), rules.least_gain)
        gain = max(gain, rules.surprised_gain) if change * change > 25 * doubt else gain
        gain = max(gain, rules.startled_gain) if change * change > 64 * doubt else gain
        gain = one if fresh else min(gain, one)
        gain = gain if seen else zero
        kept = one - gain
        lift += gain * change
        spread = sqrtf(kept * kept * spread * spread + gain * gain * noise * noise
                       + 2 * gain * kept * shared)

        needed = (max(rules.least_rise, rules.rise_sigmas * spread) if lift > zero
                  else max(rules.least_drop, rules.drop_sigmas * spread))
        needed = needed * rules.holding if state >= RAISED else needed
        uneven = fabsf(lift) > needed

        # A frame that misses a thin obstacle, or sees only its side, must not lower its top much.
        gain = gain if height * lift > half * lift * lift else zero
        gain = gain * half if fabsf(top) - fabsf(height) > 5 * noise else gain
        gain = one if (gain > zero) & ((fabsf(height) - fabsf(top) > 5 * noise)
                                       | (top * lift <= zero)) else gain
        top += gain * (height - top)
        top = top if uneven & (top * lift > lift * lift) else lift

        cells.lift[first + k], cells.spread[first + k], cells.top[first + k] = lift, spread, top
        state = (RAISED if lift > zero else SUNKEN) if uneven else FLOOR
        states[k] = state if seen else states[k]
    for k in range(count):
        state = states[k]
        top = cells.top[first + k] if state >= RAISED else zero
        millimetres = <int>(1000 * top + (half if top > zero else -half))
        cells.state[first + k] = <uint8_t>state
        cells.top_mm[first + k] = <int16_t>millimetres
        cells.spread_mm[first + k] = <uint8_t><int>min(1000 * cells.spread[first + k] + <float>0.99,
                                                       <float>255)
        cells.occupancy[first + k] = (
            <uint32_t>0xFFFFFFFF >> (31 - min(max(<int>(top * (1000 // VOXEL_MM)), 0), 31))
            if state == RAISED else 0)


cdef void weigh(Cells* cells, const Run* run, const Sighted* sighted,
                float likeness) noexcept nogil:
    update(cells, run.index, run.count & -ROLL_STEP, sighted, likeness, RULES)
