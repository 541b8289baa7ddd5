"""The longest step that is checked and free."""

from libc.math cimport NAN, cosf, hypotf, sinf

from tripcore.codes cimport UNSEEN_GROUND
from tripcore.gait.forecast cimport SOLE_POINTS
from tripcore.risk.bounds cimport clamp
from tripcore.risk.shoe cimport HEEL, TOE
from tripcore.risk.strip cimport Cell, Strip, gather, survey, to_strip

cdef float LONGEST = 1.0            # m
cdef float SIGMAS = 2               # of margin: a little more than a planned step's check takes
cdef float PLACING = 0.015          # m by which an exoskeleton misses the step that it means
cdef float HALF_CELL = 0.01
cdef float HEADROOM = 0.025         # m between the sole and what it passes over
cdef float OVERHANG = 0.04          # m of sole that may land over a drop
cdef float SHORTEST = 0.05          # m, of a stride


cdef inline float sole_at(const Stance* stance, float way) noexcept nogil:
    cdef int point = <int>clamp(way * (SOLE_POINTS - 1), 0, SOLE_POINTS - 2)
    return min(stance.sole[point], stance.sole[point + 1])


cdef double free_length(const double* ankle, const double* other, int foot, const Stance* stance,
                        const Shoe* shoe, const Columns* columns, Cells* found) noexcept nogil:
    cdef float cosine = cosf(stance.yaw[foot]), sine = sinf(stance.yaw[foot])
    cdef float along[2]
    cdef float across[2]
    cdef float beside[2]
    cdef Strip strip
    cdef int index
    strip.origin[:] = [ankle[0], ankle[1]]
    strip.direction = stance.heading
    to_strip(&strip, other, beside)
    for index in range(2):
        along[index] = shoe.ahead[index] * cosine - shoe.left[index] * sine
        across[index] = shoe.ahead[index] * sine + shoe.left[index] * cosine
    cdef float toe = along[TOE] + shoe.half_width * abs(sine), heel = along[HEEL]
    cdef float blur = hypotf(columns.position_spread, PLACING), margin = SIGMAS * blur + HALF_CELL
    cdef float lane = (across[TOE] + across[HEEL]) / 2
    cdef float half_lane = abs(across[TOE] - lane) + shoe.half_width + HALF_CELL
    cdef float aside = blur * blur + shoe.left_spread * shoe.left_spread, gap
    cdef float longest = clamp(beside[0] + LONGEST, 0, 3 * LONGEST), stride = longest

    along[:] = [toe + columns.hidden_by_toes, toe + stride + margin]
    across[HEEL] = across[TOE]
    if survey(columns, &strip, along, across, 2, shoe.half_width) & UNSEEN_GROUND:
        stride = along[1] - toe - margin
    cdef bint blind = stride < SHORTEST
    gap = half_lane + SIGMAS * min(hypotf(aside ** 0.5, stride * stance.heading_spread), <float>0.3)
    strip.along[:] = [toe - 2 * HALF_CELL, toe + max(stride, SHORTEST) + 2 * margin]
    strip.across[:] = [lane - gap, lane + gap]
    gather(columns, &strip, False, found)

    cdef const Cell* cell
    cdef float way
    for index in range(found.count):
        cell = &found.cells[index]
        way, gap = cell.along - toe, max(abs(cell.across - lane) - half_lane, <float>0) / SIGMAS
        if gap * gap > aside + (way * stance.heading_spread) ** 2:
            continue
        # The toe is lowest over it in the longest step, and the heel in the shortest.
        if cell.along + margin < beside[0] + heel and (cell.top < 0 or cell.top + HEADROOM < min(
                sole_at(stance, (way - margin) / longest),
                sole_at(stance, (cell.along + margin - heel) / beside[0]))):
            continue
        stride = min(stride, way - margin + OVERHANG * (cell.top < 0))
        blind &= way > SHORTEST + margin
    return NAN if blind else LONGEST if stride == longest else max(stride, <float>0) - beside[0]
