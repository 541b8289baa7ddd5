"""Lands each swing on the level that the wearer means to step to."""

from libc.math cimport INFINITY, cosf, fabsf, isnan, sinf
from libc.string cimport memset

from tripcore.codes cimport GAIT_UNPREDICTABLE
from tripcore.gait.forecast cimport ALONG, PATH_POINTS, UP, swing_of
from tripcore.gait.geometry cimport distance
from tripcore.risk.shoe cimport HEEL, TOE
from tripcore.terrain.columns cimport MAT_MM, height_around
from tripcore.terrain.treads cimport (Lane, Tread, Treads, find_treads, holds_a_foot, is_stair,
                                      rise_onto, tread_at)

cdef enum:
    LAST = PATH_POINTS - 1

cdef struct Rules:              # m
    float least_step, highest_step
    float same_level            # between a tread and the height at which a foot is to land
    float ramp                  # slope of the steepest that may have gone unnoticed
    float passing               # beyond the leading ankle, from which a foot goes to the next tread
    float clearance             # over an edge: the most that is counted on
    float berth                 # before an edge, from which it is kept, and
    float shadow                # ... behind one, where the map may hold stray samples
    float touch                 # by which a shoe may seem to reach into a riser, and still fit
    float spread                # of a landing that a tread confines
    float shown                 # above a tread or below an edge, at which a foot shows its intent
    float unexplained           # of a resting foot's height

cdef Rules RULES = Rules(
    least_step=0.04, highest_step=0.3, same_level=0.022, ramp=0.09, passing=0.1, clearance=0.04,
    berth=0.04, shadow=0.09, touch=0.005, spread=0.01, shown=0.015, unexplained=0.12)

cdef struct Footprint:
    double ankle[3]
    double forecast[3]          # where the predictor had it
    float level

cdef struct Step:               # a swing, and what is around it; m along it from its origin
    Swing* swing
    float toe, heel             # of the flat shoe, from the ankle
    float other, other_level    # of the other ankle
    float gone, sole            # of a swing under way: its ankle, and its height above the floor
    Treads treads


cdef float level_under(const double* ankle, const float* direction, bint near_edges,
                       const Columns* columns) noexcept nogil:
    """The map's, where the ankle bears it out; the ankle's, where an edge has hidden the ground."""
    cdef float fed = ankle[2] - columns.ankle_z, mapped = height_around(columns, ankle, direction)
    if isnan(mapped):
        return fed if near_edges and RULES.least_step + RULES.same_level < fabsf(fed) else 0
    return mapped if fabsf(mapped) > 0.001 * MAT_MM and fabsf(fed - mapped) < min(
        fabsf(mapped) / 2, 2 * RULES.least_step) else 0


cdef inline float along_swing(const Swing* swing, const double* point) noexcept nogil:
    return ((point[0] - swing.origin[0]) * swing.direction[0]
            + (point[1] - swing.origin[1]) * swing.direction[1])


cdef void flatten(Swing* swing) noexcept nogil:
    cdef float rise = swing.landing[2] - swing.origin[2], stride = swing.path[ALONG][LAST]
    cdef int point
    if fabsf(rise) > 0.005 and stride > 0.05:
        for point in range(PATH_POINTS):
            swing.path[UP][point] -= rise / stride * swing.path[ALONG][point]


cdef void confine(Swing* swing, float stride) noexcept nogil:
    """To land there, on a tread."""
    cdef float scale = stride / max(swing.path[ALONG][LAST], <float>0.001)
    cdef int point
    for point in range(PATH_POINTS):
        swing.path[ALONG][point] *= scale
        swing.spread[ALONG][point] = min(swing.spread[ALONG][point], RULES.spread)
    for point in range(2):
        swing.landing[point] = swing.origin[point] + stride * swing.direction[point]


cdef bint follow_feet(Step* step, Foothold* hold) noexcept nogil:
    """Join the other foot, or go on along the flight. True on a flight."""
    cdef const Treads* treads = &step.treads
    cdef float lead = max(step.other, 0), stride = step.swing.path[ALONG][LAST]
    cdef float level = step.other_level if step.other > 0 else hold.start
    cdef int own = tread_at(treads, lead + (step.toe + step.heel) / 2)
    if own < 0 or fabsf(treads.each[own].height - level) > RULES.least_step:
        return False
    if not is_stair(treads, own):
        if stride + step.heel > treads.each[own].start - RULES.passing:
            hold.end = level
        return False
    if max(stride, step.gone) > lead + RULES.passing:
        lead += treads.each[own].end - treads.each[own].start
        level += rise_onto(treads, own)
        own += 1
    if is_stair(treads, own) and rise_onto(treads, own) > 0:  # as near its riser as a shoe fits
        lead = min(lead, treads.each[own].end - step.toe - RULES.touch)
    hold.end = level
    confine(step.swing, max(lead, step.gone))
    return True


cdef void follow_foot(Step* step, Foothold* hold) noexcept nogil:
    """Land on the tread ahead, if the foot is seen to be on its way there."""
    cdef Swing* swing = step.swing
    cdef float stride = swing.path[ALONG][LAST], reach = 2 * swing.spread[ALONG][LAST]
    cdef int index = tread_at(&step.treads, step.gone + step.toe)
    cdef const Tread* tread
    if index >= 0 and fabsf(step.treads.each[index].height - hold.end) < RULES.least_step:
        index += 1
    if not (0 < index < step.treads.count and holds_a_foot(&step.treads, index)):
        return
    tread = &step.treads.each[index]
    cdef float nearest = tread.start - (2 * step.heel + step.toe) / 3 + RULES.same_level
    cdef bint over = step.gone + step.toe > tread.start
    if stride + reach < nearest or not (
            step.sole > tread.height + RULES.shown * (-1 if over else 1) if tread.height > hold.end
            else over and step.sole < hold.end - 2 * RULES.shown):
        return
    if (tread.height - hold.start) * (tread.height - hold.end) > RULES.least_step ** 2 and (
            fabsf(tread.height - hold.end) < RULES.highest_step):
        hold.end = tread.height
        stride = min(max(stride, nearest), tread.end - step.toe - RULES.berth)
        confine(swing, max(stride, step.gone))


cdef void climb(Step* step, const Foothold* hold, float clearance) noexcept nogil:
    """Lay the path over the treads between its two levels."""
    cdef Swing* swing = step.swing
    cdef float low = min(hold.start, hold.end), high = max(hold.start, hold.end)
    cdef float ground, front, back
    # A foot that has risen steeply so far may go on doing so.
    cdef float gradient = 2 * max(step.sole - hold.start + RULES.same_level, <float>0) / max(
        step.gone - RULES.spread, <float>0.001)
    cdef const Tread* tread
    cdef int point, index
    for point in range(PATH_POINTS):
        front = swing.path[ALONG][min(point + 1, <int>LAST)] + step.toe + RULES.berth
        back = swing.path[ALONG][max(point - 1, 0)] + step.heel - RULES.shadow
        ground = low
        for index in range(step.treads.count):
            tread = &step.treads.each[index]
            if tread.start < front and back < tread.end:
                ground = max(ground, min(tread.height, high))
        ground = hold.end if point == LAST else ground + clearance
        if swing.under_way and point < LAST:
            ground = min(ground, max(step.sole, low) + gradient * max(
                swing.path[ALONG][point] - step.gone + RULES.same_level, <float>0))
        swing.path[UP][point], swing.spread[UP][point] = ground - hold.start, 0
        swing.pitch[point] = swing.pitch_spread[point] = 0
    swing.landing[2], swing.toe_clearance = swing.origin[2] + hold.end - hold.start, clearance
    if swing.under_way:
        swing.first_ahead = 1
        while swing.first_ahead < LAST and swing.path[ALONG][swing.first_ahead] < step.gone:
            swing.first_ahead += 1


cdef void fit(Step* step, Foothold* hold) noexcept nogil:
    """Take the tread under the landing, if it is at the height that was meant."""
    cdef float stride = step.swing.path[ALONG][LAST]
    cdef int index = tread_at(&step.treads, stride + (step.toe + step.heel) / 2)
    if index < 0 or fabsf(step.treads.each[index].height - hold.end) > RULES.same_level:
        return
    cdef const Tread* tread = &step.treads.each[index]
    hold.end, hold.nosing = tread.height if fabsf(tread.height) > 0.001 * MAT_MM else 0, tread.start
    if fabsf(hold.end - hold.start) < RULES.least_step:
        return
    if is_stair(&step.treads, index):
        confine(step.swing, stride)
    # A shoe that is already over its tread can do no more than touch the riser.
    cdef float gap = -RULES.same_level if step.swing.under_way else -RULES.touch
    if hold.end < hold.start and stride + step.heel > tread.start + gap:
        hold.riser[:] = [tread.start - RULES.berth, tread.start + RULES.shadow]
    elif hold.end > hold.start and is_stair(&step.treads, index) and (
            stride + step.toe < tread.end - gap):
        hold.riser[:] = [tread.end - 1.5 * RULES.berth, INFINITY]


cdef void settle_swing(Swing* swing, const Footprint* own, const Footprint* other, bint planned,
                       const Intent* intent, const Body* body, const Shoe* shoe,
                       const Columns* columns, Foothold* hold) noexcept nogil:
    cdef float stride = swing.path[ALONG][LAST], rise = swing.landing[2] - swing.origin[2]
    cdef float pitch = swing.pitch[min(swing.first_ahead, <int>LAST)]
    cdef Step step
    cdef Lane lane
    step.swing, step.other, step.other_level = swing, along_swing(swing, other.ankle), other.level
    hold.start = hold.end = own.level
    hold.hip = max(stride - step.other, <float>0) / 2
    rise -= stride * (intent.grade[0] * swing.direction[0] + intent.grade[1] * swing.direction[1])
    if not (intent.near_edges or own.level or other.level or planned and fabsf(rise) > (
            RULES.same_level + RULES.ramp * stride)):
        flatten(swing)
        return

    step.toe, step.heel, step.gone, step.sole = shoe.ahead[TOE], shoe.ahead[HEEL], 0, own.level
    if swing.under_way:
        step.gone = along_swing(swing, body.ankle[swing.foot])
        step.sole += body.ankle[swing.foot][2] - swing.origin[2] + shoe.below * (1 - cosf(pitch))
        step.sole += min(step.toe * sinf(pitch), step.heel * sinf(pitch))
    lane.origin[:], lane.direction = [swing.origin[0], swing.origin[1]], swing.direction
    lane.along[:] = [-0.45, max(stride, step.other + <float>0.35) + <float>0.6]
    lane.left, lane.half_width = shoe.left[TOE], shoe.half_width + RULES.spread
    find_treads(columns, &lane, &step.treads)
    if planned:
        hold.end += rise
    elif follow_feet(&step, hold) and not swing.under_way and hold.end == hold.start:
        swing.weight = 0  # nobody turns or shuffles on a stair
    if swing.under_way:
        follow_foot(&step, hold)
    fit(&step, hold)
    if fabsf(hold.end - hold.start) < RULES.least_step or planned and not hold.nosing and (
            fabsf(rise) < RULES.same_level + RULES.ramp * stride):
        hold.end = hold.start
        flatten(swing)
    else:
        climb(&step, hold, min(intent.clearance[swing.foot], RULES.clearance) if planned
              else RULES.clearance)


cdef uint32_t settle(Forecast* forecast, const Intent* intent, const Body* body, const Shoe* shoes,
                     const Columns* columns, Footholds* out) noexcept nogil:
    cdef Footprint feet[MAX_SWINGS + 1][2]  # before each swing of the forecast
    cdef Footprint own
    cdef Swing* swing
    cdef Foothold* hold
    cdef double moved
    cdef int index, stage, foot, axis
    cdef bint first[2]
    memset(out, 0, sizeof(Footholds))
    if not forecast.count:
        return 0
    for foot in range(2):
        feet[0][foot].ankle = body.ankle[foot]
        for index in reversed(range(forecast.count)):
            if forecast.swings[index].foot == foot:
                feet[0][foot].ankle = forecast.swings[index].origin
        feet[0][foot].level = level_under(feet[0][foot].ankle, forecast.swings[0].direction,
                                          intent.near_edges, columns)
        feet[0][foot].forecast, first[foot] = feet[0][foot].ankle, True
    moved = feet[0][0].ankle[2] - feet[0][1].ankle[2] - feet[0][0].level + feet[0][1].level
    for axis in range(2):
        moved -= intent.grade[axis] * (feet[0][0].ankle[axis] - feet[0][1].ankle[axis])

    for index in range(forecast.count + forecast.others.count):
        swing, hold, stage = swing_of(forecast, index), &out.each[index], index
        if index >= forecast.count:  # it stands for the swing under way, or for a later one
            stage = forecast.swings[0].under_way and not swing.under_way
        foot = swing.foot
        own = feet[stage][foot]
        if distance(swing.origin, own.forecast) > RULES.same_level:
            own.ankle = swing.origin
            own.level = level_under(own.ankle, swing.direction, intent.near_edges, columns)
        else:
            for axis in range(3):  # an earlier swing of this foot may have been moved
                swing.landing[axis] += own.ankle[axis] - own.forecast[axis]
                swing.origin[axis] += own.ankle[axis] - own.forecast[axis]
        if index < forecast.count:
            feet[index + 1][foot].forecast = swing.landing
        settle_swing(swing, &own, &feet[stage][1 - foot],
                     intent.planned[foot] and (first[foot] or index >= forecast.count), intent,
                     body, &shoes[foot], columns, hold)
        out.uneven |= swing.weight > 0 and (hold.start != 0 or hold.end != 0)
        if index < forecast.count:
            first[foot], feet[index + 1][1 - foot] = False, feet[index][1 - foot]
            feet[index + 1][foot].ankle, feet[index + 1][foot].level = swing.landing, hold.end
    cdef bint unexplained = fabsf(moved) > RULES.unexplained and forecast.swings[0].triggered
    return GAIT_UNPREDICTABLE * unexplained
