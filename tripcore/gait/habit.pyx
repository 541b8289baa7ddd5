"""Recalls and updates a walker's usual step."""

from libc.string cimport memset

from tripcore.gait.context cimport CONTEXT, OUTCOME, WITHOUT_PELVIS

cdef enum:
    ROW = CONTEXT + OUTCOME
    MARKS = 4

cdef float MEMORY = 16          # steps of each foot
cdef float BORROWED = 2         # steps that the other foot's habit is worth, at most
cdef float ODD = 0.1            # m of Pace at which a stride counts half
cdef float NEW = 0.1            # ... and at which a steady one halves the habit


cdef inline void mark(const Context* context, float share, float* marks) noexcept nogil:
    """Add the few values that tell the phase."""
    marks[0] += share * context.other[0]
    marks[1] += share * 2 * context.lead[2][0]
    marks[2] += share * 2 * context.lead[2][2]
    marks[3] += share * 2 * context.other_past[0][0]


cdef float find_phase(const Habit* habit, int lead, float own,
                      const Context* context) noexcept nogil:
    """The nearest point on the habit's polyline, in knots."""
    cdef float line[KNOTS][MARKS]
    cdef float along, span, apart, offset, step, nearest = 1e30, found = 0
    cdef int knot, i
    memset(line, 0, sizeof(line))
    for knot in range(KNOTS):
        mark(&habit.knots[lead][knot].context, own, line[knot])
        mark(&habit.knots[1 - lead][knot].context, 1 - own, line[knot])
        mark(context, -1, line[knot])
    for knot in range(KNOTS - 1):
        along, span, apart = 0, 1e-9, 0
        for i in range(MARKS):
            step = line[knot + 1][i] - line[knot][i]
            along -= line[knot][i] * step
            span += step * step
        along = min(max(along / span, 0), 1)
        for i in range(MARKS):
            offset = line[knot][i] + along * (line[knot + 1][i] - line[knot][i])
            apart += offset * offset
        if apart < nearest:
            nearest, found = apart, knot + along
    return found


cdef inline float own_share(const float* steps, int foot) noexcept nogil:
    cdef float borrowed = steps[1 - foot] * BORROWED / (steps[1 - foot] + BORROWED)
    return steps[foot] / (steps[foot] + borrowed + <float>1e-20)


cdef inline void spread_over_row(float share, float pelvis_share, float* shares) noexcept nogil:
    cdef int i
    for i in range(ROW):
        shares[i] = pelvis_share if WITHOUT_PELVIS <= i < CONTEXT else share


cdef void blend(const Habit* habit, int foot, float place, Knot* out) noexcept nogil:
    cdef Py_ssize_t knot = min(<int>place, KNOTS - 2), i
    cdef const float* own = <const float*>&habit.knots[foot][knot]
    cdef const float* other = <const float*>&habit.knots[1 - foot][knot]
    cdef float later = place - knot, share = own_share(habit.steps, foot)
    cdef float shares[ROW]
    spread_over_row(share, own_share(habit.pelvis_steps, foot), shares)
    for i in range(ROW):
        (<float*>out)[i] = (shares[i] * (own[i] + later * (own[ROW + i] - own[i]))
                            + (1 - shares[i]) * (other[i] + later * (other[ROW + i] - other[i])))


cdef void recall(const Habit* habit, int lead, const Context* context,
                 Recollection* out) noexcept nogil:
    cdef Knot usual
    cdef Context* off = &usual.context
    cdef float place, turned
    cdef int i
    memset(out, 0, sizeof(Recollection))
    out.steps = habit.steps[0] + habit.steps[1]
    if out.steps <= 0:
        return
    place = find_phase(habit, lead, own_share(habit.steps, lead), context)
    out.phase = place / (KNOTS - 1)
    blend(habit, lead, place, &usual)
    out.outcomes[0] = usual.outcome
    out.nearness = min(max(1 - usual.outcome.landing_in / 0.75, 0), 1)
    for i in range(CONTEXT):
        (<float*>off)[i] = (<const float*>context)[i] - (<float*>off)[i]
    turned = off.pointing[0] if context.has_shoes and off.has_shoes < 0.1 else 0
    # Few, because more fit the people in the prior and then fail on others. One is a constant.
    out.deviation[:ANKLE_DEVIATIONS] = [
        off.other[0], off.other[1], off.lead[0][0], off.lead[0][1], off.lead[1][0], off.lead[1][1],
        off.rise, off.lead[3][2], off.strides[0][1], off.strides[2][1], off.swing_time,
        off.last_peak, off.lead[6][1], 0.4 * turned, off.strides[0][0], 0.01,
        off.course, 0.4 * off.stray[1], 0.4 * off.strides[1][0], 0.3 * off.strides[2][0]]
    if context.has_pelvis and habit.pelvis_steps[0] + habit.pelvis_steps[1] > 0:
        out.has_pelvis = 1
        for i in range(DEVIATIONS - ANKLE_DEVIATIONS):
            out.deviation[ANKLE_DEVIATIONS + i] = off.pelvis[i // 2][i % 2]
    # The next two are each foot's usual step, from the ankle beside it.
    for i in range(1, MAX_SWINGS):
        blend(habit, (lead + i) % 2, KNOTS - 2, &usual)
        out.outcomes[i] = usual.outcome
        out.outcomes[i].landing[0] -= usual.context.other[0]
        out.outcomes[i].landing[1] -= usual.context.other[1]
        out.outcomes[i].landing[1] *= -1 if i == 1 else 1
        out.outcomes[i].landing_in += usual.context.step_time


cdef float weigh(Habit* habit, const Pace* pace) noexcept nogil:
    cdef float steps = habit.steps[0] + habit.steps[1], weight, fade
    cdef float unusual = ((pace.values[0] - habit.pace[0]) ** 2
                          + (pace.values[1] - habit.pace[1]) ** 2)
    cdef float size = max(pace.values[0], 1)  # m: long strides vary more
    cdef int i
    weight = (min(unusual, pace.change) + pace.turn ** 2) / (ODD * size) ** 2
    weight = max(1 / (1 + weight * weight), 0.001)
    # After a turn, a stop or a stumble people walk as before, so those leave the habit whole.
    fade = 1 / (1 + (weight * unusual / (NEW * NEW)) ** 2)
    for i in range(2):
        habit.steps[i] *= fade
        habit.pelvis_steps[i] *= fade
        habit.pace[i] += (pace.values[i] - habit.pace[i]) * weight / (steps * fade + weight)
    return weight


cdef void absorb(Habit* habit, int lead, const Knot* knots, float weight) noexcept nogil:
    cdef float shares[ROW]
    cdef float* mean
    cdef float pelvis_weight = weight if knots[0].context.has_pelvis else 0
    cdef int knot, i
    spread_over_row(weight / (habit.steps[lead] + weight),
                    pelvis_weight / (habit.pelvis_steps[lead] + weight), shares)
    for knot in range(KNOTS):
        mean = <float*>&habit.knots[lead][knot]
        for i in range(ROW):
            mean[i] += shares[i] * ((<const float*>&knots[knot])[i] - mean[i])
    habit.steps[lead] = min(habit.steps[lead] + weight, MEMORY)
    habit.pelvis_steps[lead] = min(habit.pelvis_steps[lead] + pelvis_weight, MEMORY)
