"""Measures the shapes of swings, expects them, and learns a walker's style."""

from libc.math cimport atan2f, fabs, sqrtf

from tripcore.body cimport HAS_FOOT_ROTATIONS, HAS_TOES
from tripcore.gait.forecast cimport ACROSS, ALONG, UP
from tripcore.gait.geometry cimport distance, frame_for, into_frame, length
from tripcore.gait.promp cimport fit_weights
from tripcore.gait.structs cimport fill
from tripcore.gait.swings cimport Foot, settling_time
from tripcore.simd cimport vectorised

from tripcore.gait import basis

cdef int END = PATH_POINTS - 1
cdef float MEMORY = 12          # swings of each foot
cdef float STRANGE = 0.3        # swings that the population's shape is worth
cdef float INFERRED = 1.2       # variance left in a channel that is not seen, against a stranger's
cdef float BENDING = 0.7        # ... and in a pitch seen from ankle to toe, as the foot bends
cdef float PHI[BASIS][PATH_POINTS]
fill(PHI, sizeof(PHI), basis.basis(BASIS).T.astype("f4"))


cdef void shoe_angles(const Posture* posture, const Posture* flat, int side, uint32_t has,
                      const Frame* frame, double* pitch, double* yaw) noexcept nogil:
    cdef const double* axis = posture.axis[side]
    cdef const double* level = flat.axis[side]
    cdef double ahead = axis[0] * frame.heading[0] + axis[1] * frame.heading[1]
    cdef double reach = level[0] * frame.heading[0] + level[1] * frame.heading[1]
    yaw[0] = 0
    # From an ankle marker on the side of the leg, only the view from that side is of use.
    if has & HAS_FOOT_ROTATIONS:
        yaw[0] = frame.outward * atan2f(axis[1] * frame.heading[0] - axis[0] * frame.heading[1],
                                        fabs(ahead))
        ahead, reach = length(axis[0], axis[1]), length(level[0], level[1])
    pitch[0] = atan2f(axis[2] * reach - ahead * level[2], ahead * reach + axis[2] * level[2])


cdef void terms_of(const Chord* chord, float* terms) noexcept nogil:
    cdef float size = min(chord.length, 2.0) - 1.1
    cdef float slowness = min(max(chord.swing_time, 0.3), 0.9) - 0.55
    terms[:TERMS] = [1, size, slowness, size * size, size * slowness, max(0.6 - chord.length, 0),
                     max(chord.rise, 0), min(chord.rise, 0), min(max(chord.beside + 0.1, 0), 0.3)]


cdef float measure(SwingDetector detector, int side, Measured* out) noexcept nogil:
    cdef Foot* foot = &detector.feet[side]
    cdef const double* origin = foot.origin.ankle[side]
    cdef double swing_time = foot.landed_at - foot.lifted_at
    cdef double spacing = (swing_time + flattening_time()) / END
    cdef double curves[CHANNELS][PATH_POINTS]
    cdef double toes[PATH_POINTS]
    cdef double weights[BASIS]
    cdef double point[3]
    cdef float fitted[CHANNELS][PATH_POINTS]
    cdef float roughness = 0
    cdef Posture posture
    cdef Frame frame
    cdef int i, channel
    detector.history.at(foot.landed_at + settling_time(), &posture)
    out.side, out.lifted_at, out.landed_at = side, foot.lifted_at, foot.landed_at
    out.has = detector.history.has
    if detector.history.has_since > max(foot.lifted_at - 0.6, detector.history.first):
        out.has = 0
    out.landing[:] = [posture.ankle[side][0], posture.ankle[side][1], posture.ankle[side][2]]
    frame = frame_for(side, origin, out.landing[0] - origin[0], out.landing[1] - origin[1])
    detector.history.at((foot.lifted_at + foot.landed_at) / 2, &posture)
    into_frame(&frame, posture.ankle[1 - side], point)
    out.chord = Chord(max(distance(out.landing, origin), 0.05), swing_time,
                      out.landing[2] - origin[2], point[ACROSS])
    out.passes, out.lift = 1 - point[ALONG] / out.chord.length, 0
    terms_of(&out.chord, out.terms)
    for i in range(PATH_POINTS):
        detector.history.at(foot.lifted_at + i * spacing, &posture)
        into_frame(&frame, posture.ankle[side], point)
        curves[ALONG][i] = point[0] / out.chord.length
        curves[ACROSS][i], curves[UP][i] = point[1], point[2]
        curves[PITCH][i] = curves[YAW][i] = 0
        if curves[ALONG][i] < 0.6:
            out.lift = point[UP] - 0.6 * out.chord.rise
        if out.has & (HAS_TOES | HAS_FOOT_ROTATIONS):
            shoe_angles(&posture, &foot.origin, side, out.has, &frame, &curves[PITCH][i],
                        &curves[YAW][i])
        toes[i] = (posture.toe_height[side] - foot.origin.toe_height[side]
                   - curves[ALONG][i] * out.chord.rise)
    for channel in range(CHANNELS):
        fit_weights(curves[channel], weights)
        for i in range(BASIS):
            out.shape.weights[channel][i] = weights[i]
    out.shape.toe_off = toe_off(curves[UP]) * spacing / swing_time
    # Against force plates the heel strikes just after the landing, and later in a slow swing.
    out.shape.heel_strike = 0.012 + 0.05 * min(max(2.6 - foot.peak, 0), 0.6)
    out.shape.toe_clearance = 1
    for i in range(<int>(0.45 * swing_time / spacing), <int>(0.8 * swing_time / spacing) + 1):
        out.shape.toe_clearance = min(out.shape.toe_clearance, toes[i])
    trace(&out.shape, fitted)
    for i in range(PATH_POINTS):
        roughness = max(roughness, (out.chord.length * (curves[ALONG][i] - fitted[ALONG][i])) ** 2
                        + (curves[ACROSS][i] - fitted[ACROSS][i]) ** 2
                        + (curves[UP][i] - fitted[UP][i]) ** 2)
    return sqrtf(roughness)


cdef double toe_off(const double* heights) noexcept nogil:
    """In path points. Against force plates, the toe leaves at 70% of the ankle's rise."""
    cdef double level = 0
    cdef int i
    for i in range(PATH_POINTS // 2):
        level = max(level, 0.7 * heights[i])
    for i in range(1, PATH_POINTS // 2):
        if heights[i - 1] < level <= heights[i]:
            return i - (heights[i] - level) / (heights[i] - heights[i - 1])
    return 0


cdef void expect(const Shapes* shapes, const Style* style, int side, const Chord* chord,
                 Shape* out) noexcept nogil:
    cdef float terms[TERMS]
    cdef float borrowed = style.swings[1 - side] / (style.swings[1 - side] + 1)
    cdef float share = 1 / (style.swings[side] + borrowed + STRANGE)
    cdef float own = share * style.swings[side], other = share * borrowed, total
    cdef int i, term
    terms_of(chord, terms)
    for i in range(SHAPE):
        total = (own * (<const float*>&style.offsets[side])[i]
                 + other * (<const float*>&style.offsets[1 - side])[i])
        for term in range(TERMS):
            total += terms[term] * (<const float*>shapes.model)[term * SHAPE + i]
        (<float*>out)[i] = total


cdef vectorised trace_weights(const float* weights, float* curves) noexcept nogil:
    cdef float curve[PATH_POINTS]
    cdef int channel, k, i
    for channel in range(CHANNELS):
        for i in range(PATH_POINTS):
            curve[i] = 0
            for k in range(BASIS):
                curve[i] += weights[channel * BASIS + k] * PHI[k][i]
        for i in range(PATH_POINTS):
            curves[channel * PATH_POINTS + i] = curve[i]


cdef void trace(const Shape* shape, float[CHANNELS][PATH_POINTS] curves) noexcept nogil:
    trace_weights(<const float*>shape, curves[0])


cdef void restyle(const Shapes* shapes, Style* style, const Measured* swing,
                  float weight) noexcept nogil:
    cdef Shape offset, inferred, miss
    cdef float* values = <float*>&offset
    cdef float* usual = <float*>&style.offsets[swing.side]
    cdef float curves[CHANNELS][PATH_POINTS]
    cdef bint[CHANNELS] seen = [True, True, True, swing.has & (HAS_TOES | HAS_FOOT_ROTATIONS),
                                swing.has & HAS_FOOT_ROTATIONS]
    cdef float share = weight / (style.swings[0] + style.swings[1] + weight + 1), scatter
    cdef int i, k, channel
    expect(shapes, style, swing.side, &swing.chord, &miss)
    for i in range(SHAPE):
        (<float*>&miss)[i] -= (<const float*>&swing.shape)[i]
        (<float*>&inferred)[i] = 0
        values[i] = (<const float*>&swing.shape)[i]
        for k in range(TERMS):
            values[i] -= swing.terms[k] * (<const float*>shapes.model)[k * SHAPE + i]
    for k in range(WEIGHTS):
        for i in range(WEIGHTS, SHAPE):
            (<float*>&inferred)[i] += values[k] * (<const float*>shapes.inferred)[k * SHAPE + i]
    if not swing.has & HAS_TOES:
        offset.toe_clearance = inferred.toe_clearance

    trace(&miss, curves)
    for channel in range(CHANNELS):
        scatter = INFERRED
        if seen[channel]:
            scatter = 0
            for i in range(PATH_POINTS):
                scatter += curves[channel][i] ** 2 / shapes.variance[channel][i] / PATH_POINTS
            if channel == PITCH and not swing.has & HAS_FOOT_ROTATIONS:
                scatter += BENDING
        else:
            for k in range(BASIS):
                offset.weights[channel][k] = inferred.weights[channel][k]
        scatter = min(scatter, 6 * (1 + style.scatter[channel]))  # one glitch must not linger
        style.scatter[channel] += min(2 * share, 0.5) * (scatter - 1 - style.scatter[channel])
    share = weight / (style.swings[swing.side] + weight)
    for i in range(SHAPE):
        usual[i] += share * (values[i] - usual[i])
    style.swings[swing.side] = min(style.swings[swing.side] + weight, MEMORY)
