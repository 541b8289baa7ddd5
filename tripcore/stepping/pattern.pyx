"""Learns alternating, step-to and single steps, from a few of them."""

from libc.math cimport fabsf, hypotf, logf, sqrtf
from libc.string cimport memset

from tripcore.body cimport LEFT
from tripcore.stepping.footprints cimport Mark

cdef enum:
    END = PATH_POINTS - 1

cdef float LEAST_GAIN = 0.2     # of one step in a mean
cdef float SCATTER_STEPS = 10   # that a scatter is taken over
cdef float CHOICE_GAIN = 0.4    # of one step in a probability
cdef float SHORTEST = 0.05      # m and rad; a smaller move is no step
cdef float LEAST_TURN = 0.17


cdef inline Estimate population(float mean, float between, float within) noexcept nogil:
    """With the standard deviations between wearers and within one."""
    return Estimate(mean, between * between, within * within, 0)


cdef void start_pattern(Pattern* pattern) noexcept nogil:
    cdef float time, way
    cdef int point
    memset(pattern, 0, sizeof(Pattern))
    # Exoskeletons step 0.15 to 0.5 m in 0.8 to 2.5 s, and an unaided first step reaches 0.65 m.
    pattern.length = population(0.40, 0.14, 0.05)
    pattern.closing = population(0, 0.01, 0.025)
    pattern.veer = population(0, 0.04, 0.06)
    pattern.log_duration = population(0.1, 0.55, 0.2)
    pattern.clearance = population(0.04, 0.025, 0.015)
    pattern.closes, pattern.left_leads, pattern.shape.doubt = 0.3, 0.5, 1
    for point in range(PATH_POINTS):
        time = (point + <float>2) / (END + 2)  # the foot has moved a little before it stirs
        pattern.shape.progress[point] = way = time * time * (3 - 2 * time)
        pattern.shape.height[point] = 4 * way * (1 - way)


cdef float spread_of(const Estimate* estimate) noexcept nogil:
    return sqrtf(estimate.doubt + estimate.scatter)


cdef void update(Estimate* estimate, float value, float least_spread) noexcept nogil:
    cdef float surprise = value - estimate.mean
    cdef float gain = estimate.doubt / (estimate.doubt + estimate.scatter)
    estimate.count = min(estimate.count + 1, SCATTER_STEPS)
    estimate.mean += max(gain, LEAST_GAIN) * surprise
    estimate.doubt *= 1 - gain
    estimate.scatter += ((1 - gain) * surprise * surprise - estimate.scatter) * (1 - gain) / (
        estimate.count + 1)
    estimate.scatter = max(estimate.scatter, least_spread * least_spread)


cdef float place_of(const Shape* shape, float progress) noexcept nogil:
    cdef int point = 0, stride = PATH_POINTS // 2
    while stride:
        point += stride * (shape.progress[point + stride] < progress)
        stride //= 2
    if point == END or progress <= shape.progress[point]:
        return point
    return point + (progress - shape.progress[point]) / (
        shape.progress[point + 1] - shape.progress[point])


cdef void learn_step(Pattern* pattern, const Foot* foot, int side, Move move, float behind,
                     bint shows_sole, bint assisted) noexcept nogil:
    cdef float length = move.along - behind
    cdef bint onward = move.along > max(fabsf(move.across), SHORTEST)
    cdef bint passes = onward and length > side_by_side()
    cdef bint closes = onward and behind > side_by_side() and fabsf(length) <= side_by_side()
    if hypotf(move.along, move.across) < SHORTEST and fabsf(move.turn) < LEAST_TURN:
        return
    pattern.last[side] = move
    pattern.repeats[side] = not (passes or closes) and (not onward or fabsf(move.turn) > LEAST_TURN)
    if not (passes or closes):
        return
    pattern.repeats[1 - side] = False
    if behind > side_by_side():
        pattern.closes += CHOICE_GAIN * (closes - pattern.closes)
    else:
        pattern.left_leads += CHOICE_GAIN * ((side == LEFT) - pattern.left_leads)
    if assisted or foot.due_rise:
        return
    if passes:
        update(&pattern.length, length, 0.02)
    else:
        update(&pattern.closing, length, 0.015)
    if foot.whole:
        update(&pattern.veer, move.across / max(move.along, 0.3), 0.02)
        learn_shape(pattern, foot, side, shows_sole)


cdef void learn_shape(Pattern* pattern, const Foot* foot, int side,
                      bint shows_sole) noexcept nogil:
    cdef const Mark* end = &foot.trail[foot.marks - 1]
    cdef const Mark* mark = &foot.trail[0]
    cdef Shape* usual = &pattern.shape
    cdef Shape shape
    cdef float chord = hypotf(end.x, end.y), outward = 1 if side == LEFT else -1
    cdef float time, later, x, y, way = 0, droop = 0, clearance = 0
    cdef float gain = max(usual.doubt, LEAST_GAIN)
    cdef int point
    if foot.marks < 8:
        return
    for point in range(PATH_POINTS):
        time = end.time * point / END
        while mark + 1 < end and mark[1].time < time:
            mark += 1
        later = min((time - mark.time) / max(mark[1].time - mark.time, <float>1e-3), <float>1)
        x, y = mark.x + later * (mark[1].x - mark.x), mark.y + later * (mark[1].y - mark.y)
        way = min(max(way, (x * end.x + y * end.y) / (chord * chord)), <float>1)
        shape.progress[point] = way
        shape.bow[point] = outward * (y * end.x - x * end.y) / chord
        shape.height[point] = (mark.sole_rise + later * (mark[1].sole_rise - mark.sole_rise)
                               - way * end.sole_rise)
    # A foot that rolls off its toe lifts the ankle early, and the toe hangs by about that excess.
    for point in range(0 if shows_sole else PATH_POINTS // 2):
        droop = max(droop, shape.height[point] - shape.height[END - point] - foot.highest / 2)
    droop *= 2
    for point in range(PATH_POINTS):
        shape.height[point] = max(shape.height[point] - droop, <float>0)
        clearance = max(clearance, shape.height[point])

    update(&pattern.log_duration, logf(end.time), 0.1)
    update(&pattern.clearance, clearance, 0.005)
    pattern.droop += gain * (droop - pattern.droop)
    for point in range(PATH_POINTS):
        usual.progress[point] += gain * (shape.progress[point] - usual.progress[point])
        usual.bow[point] += gain * (shape.bow[point] - usual.bow[point])
        usual.height[point] += gain * (
            shape.height[point] / max(clearance, <float>0.01) - usual.height[point])
    usual.progress[END], usual.height[END] = 1, 0
    usual.doubt /= 1 + usual.doubt
