"""Matches and updates a wearer's usual step."""

from libc.string cimport memset

cdef enum:                      # of Cues.values
    OTHER = 0                   # x and y of the other ankle
    POINTING = 13
    CONSTANT = 15

cdef struct Rules:
    float memory                # steps of each foot
    float borrowed              # steps that the other foot's template is worth, at most
    float past                  # s of feed that the cues need
    float odd                   # m of Pace at which a stride counts half
    float fresh                 # ... and at which a steady one halves the template

cdef Rules RULES = Rules(memory=16, borrowed=2, past=0.5, odd=0.1, fresh=0.1)


cdef void read_cues(const Context* context, Cues* out) noexcept nogil:
    # Few, because more fit the people in the prior and then fail on others.
    out.values[:] = [
        context.other[0], context.other[1], context.lead[0][0], context.lead[0][1],
        context.lead[1][0], context.lead[1][1], context.rise, context.lead[3][2],
        context.strides[0][1], context.strides[2][1], context.swing_time, context.last_peak,
        context.lead[6][1], 0.4 * context.pointing[0], context.strides[0][0], 0, context.course,
        0.4 * context.stray[1], 0.4 * context.strides[1][0], 0.3 * context.strides[2][0],
        context.pelvis[0], context.pelvis[1], context.pelvis_past[1][0], context.pelvis_past[1][1],
        context.pelvis_past[2][0], context.pelvis_past[2][1], context.pelvis_past[3][0],
        context.pelvis_past[3][1]]
    out.marks[:] = [context.other[0], 2 * context.lead[2][0], 2 * context.lead[2][2],
                    2 * context.other_past[0][0]]
    out.step_time, out.age = context.step_time, context.age
    out.has_shoes, out.has_pelvis = context.has_shoes, context.has_pelvis


cdef float find_phase(const Template* usual, int lead, float own, const Cues* cues) noexcept nogil:
    """The nearest point on the template's polyline, in knots."""
    cdef float line[KNOTS][MARKS]
    cdef float along, span, apart, offset, step, nearest = 1e30, found = 0
    cdef int knot, i
    for knot in range(KNOTS):
        for i in range(MARKS):
            line[knot][i] = (own * usual.knots[lead][knot].cues.marks[i] - cues.marks[i]
                             + (1 - own) * usual.knots[1 - lead][knot].cues.marks[i])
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
    cdef float borrowed = steps[1 - foot] * RULES.borrowed / (steps[1 - foot] + RULES.borrowed)
    return steps[foot] / (steps[foot] + borrowed + <float>1e-20)


cdef inline void spread_over_knot(float share, float pelvis_share, float* shares) noexcept nogil:
    cdef int i
    for i in range(KNOT):
        shares[i] = pelvis_share if ANKLE_DEVIATIONS <= i < DEVIATIONS else share


cdef void blend(const Template* usual, int foot, float place, Knot* out) noexcept nogil:
    cdef Py_ssize_t knot = min(<int>place, KNOTS - 2), i
    cdef const float* own = <const float*>&usual.knots[foot][knot]
    cdef const float* other = <const float*>&usual.knots[1 - foot][knot]
    cdef float later = place - knot
    cdef float shares[KNOT]
    spread_over_knot(own_share(usual.steps, foot), own_share(usual.pelvis_steps, foot), shares)
    for i in range(KNOT):
        (<float*>out)[i] = (shares[i] * (own[i] + later * (own[KNOT + i] - own[i]))
                            + (1 - shares[i]) * (other[i] + later * (other[KNOT + i] - other[i])))


cdef void match(const Template* usual, int lead, const Cues* cues, Match* out) noexcept nogil:
    cdef Knot knot
    cdef int i
    memset(out, 0, sizeof(Match))
    out.steps = (usual.steps[0] + usual.steps[1]) * (cues.age >= RULES.past)
    if out.steps <= 0:
        return
    blend(usual, lead, find_phase(usual, lead, own_share(usual.steps, lead), cues), &knot)
    out.outcomes[0] = knot.outcome
    out.nearness = min(max(1 - knot.outcome.landing_in / 0.75, 0), 1)
    out.has_pelvis = cues.has_pelvis and usual.pelvis_steps[0] + usual.pelvis_steps[1] > 0
    for i in range(DEVIATIONS if out.has_pelvis else ANKLE_DEVIATIONS):
        out.deviation[i] = cues.values[i] - knot.cues.values[i]
    out.deviation[POINTING] *= cues.has_shoes * (knot.cues.has_shoes > 0.9)
    out.deviation[CONSTANT] = 0.01
    # The next two are each foot's usual step, from the ankle beside it.
    for i in range(1, MAX_SWINGS):
        blend(usual, (lead + i) % 2, KNOTS - 2, &knot)
        out.outcomes[i] = knot.outcome
        out.outcomes[i].landing[0] -= knot.cues.values[OTHER]
        out.outcomes[i].landing[1] -= knot.cues.values[OTHER + 1]
        out.outcomes[i].landing[1] *= -1 if i == 1 else 1
        out.outcomes[i].landing_in += knot.cues.step_time


cdef float weigh(Template* usual, const Pace* pace) noexcept nogil:
    cdef float steps = usual.steps[0] + usual.steps[1], weight, fade
    cdef float unusual = ((pace.values[0] - usual.pace[0]) ** 2
                          + (pace.values[1] - usual.pace[1]) ** 2)
    cdef float size = max(pace.values[0], 1)  # m: long strides vary more
    cdef int i
    weight = (min(unusual, pace.change) + pace.turn ** 2) / (RULES.odd * size) ** 2
    weight = max(1 / (1 + weight * weight), 0.001)
    # After a turn, a stop or a stumble people walk as before, so those leave the template whole.
    fade = 1 / (1 + (weight * unusual / RULES.fresh ** 2) ** 2)
    for i in range(2):
        usual.steps[i] *= fade
        usual.pelvis_steps[i] *= fade
        usual.pace[i] += (pace.values[i] - usual.pace[i]) * weight / (steps * fade + weight)
    return weight


cdef void absorb(Template* usual, int lead, const Knot* knots, float weight) noexcept nogil:
    cdef float shares[KNOT]
    cdef float* mean
    cdef float pelvis_weight = weight if knots[0].cues.has_pelvis else 0
    cdef int knot, i
    spread_over_knot(weight / (usual.steps[lead] + weight),
                     pelvis_weight / (usual.pelvis_steps[lead] + weight), shares)
    for knot in range(KNOTS):
        mean = <float*>&usual.knots[lead][knot]
        for i in range(KNOT):
            mean[i] += shares[i] * ((<const float*>&knots[knot])[i] - mean[i])
    usual.steps[lead] = min(usual.steps[lead] + weight, RULES.memory)
    usual.pelvis_steps[lead] = min(usual.pelvis_steps[lead] + pelvis_weight, RULES.memory)
