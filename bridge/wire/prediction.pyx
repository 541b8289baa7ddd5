from libc.math cimport fabs
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from bridge.wire.layouts cimport MAX_MAGNITUDE, is_whole
from bridge.wire.order cimport OLD, place
from bridge.wire.outcomes cimport DECODED, IGNORED, INCOMPLETE, OUT_OF_RANGE
from tripcore.codes cimport BODY_FAULTS, STANDING
from tripcore.gait.forecast cimport Swing

cdef enum:
    MAX_CURVE = 1000            # m or radians: far past any step, and safe to turn into a cell


cdef int take_apart(const Forecast* forecast, Parts* out) noexcept nogil:
    cdef Others* others = others_in(out, forecast.count)
    cdef int i
    memset(out, 0, sizeof(Parts))
    out.prediction.reasons = forecast.reasons
    out.prediction.count = forecast.count
    for i in range(forecast.count):
        write_swing(&forecast.swings[i], &out.prediction.swings[i])
    others.count = forecast.others.count
    for i in range(forecast.others.count):
        others.each[i].weight = forecast.others.swings[i].weight
        write_swing(&forecast.others.swings[i], &others.each[i].swing)
    return parts_for(forecast.count, forecast.others.count)


cdef int gather(Assembly* assembly, const PredictionMessage* part, Forecast* out) noexcept nogil:
    cdef Gathering* gathering
    cdef Forecast forecast
    cdef uint64_t bit
    if not (is_whole(part.header.sequence, 2.0 ** 53) and is_whole(part.parts, MAX_PARTS)
            and is_whole(part.part, part.parts - 1)):
        return OUT_OF_RANGE
    gathering = &assembly.gatherings[<uint64_t>part.header.sequence % IN_FLIGHT]
    if (gathering.sequence != part.header.sequence or gathering.time != part.header.time
            or gathering.parts != part.parts):
        gathering.sequence, gathering.time = part.header.sequence, part.header.time
        gathering.parts, gathering.arrived = part.parts, 0
    bit = <uint64_t>1 << <int>part.part
    if gathering.arrived & bit:
        return IGNORED
    gathering.arrived |= bit
    memcpy(gathering.joined.values[<int>part.part], part.values, sizeof(part.values))
    if gathering.arrived != (<uint64_t>1 << <int>part.parts) - 1:
        return INCOMPLETE
    if not read_prediction(gathering, &forecast):
        return OUT_OF_RANGE
    if place(&assembly.order, gathering.time, gathering.sequence) == OLD:
        return IGNORED
    memcpy(out, &forecast, sizeof(Forecast))
    return DECODED


cdef inline Others* others_in(const Parts* parts, int swings) noexcept nogil:
    return <Others*>(&parts.prediction.swings[0] + swings)


cdef inline int parts_for(int swings, int others) noexcept nogil:
    cdef int values = 3 + (swings * sizeof(SwingValues) + others * sizeof(Alternative)) // 8
    return (values + PART_VALUES - 1) // PART_VALUES


cdef bint read_prediction(const Gathering* gathering, Forecast* out) noexcept nogil:
    cdef const Prediction* prediction = &gathering.joined.prediction
    cdef const Others* others
    cdef int i
    if not (is_whole(prediction.count, MAX_SWINGS) and is_whole(prediction.reasons, 0x7FFFFFFF)):
        return False
    others = others_in(&gathering.joined, <int>prediction.count)
    if not (is_whole(others.count, MAX_ALTERNATIVES)
            and parts_for(<int>prediction.count, <int>others.count) == gathering.parts):
        return False
    memset(out, 0, sizeof(Forecast))
    out.time = gathering.time
    # The other computer speaks for the body alone, never for the ground.
    out.reasons = <uint32_t>prediction.reasons & (<uint32_t>BODY_FAULTS | <uint32_t>STANDING)
    out.count = <int>prediction.count
    for i in range(out.count):
        if not read_swing(&prediction.swings[i], &out.swings[i]):
            return False
    out.others.count = <int>others.count
    for i in range(out.others.count):
        if not (0 <= others.each[i].weight <= 1
                and read_swing(&others.each[i].swing, &out.others.swings[i])):
            return False
        out.others.swings[i].weight = others.each[i].weight
    return True


cdef inline float* curve(const Swing* swing, int index) noexcept nogil:
    if index < 3:
        return <float*>swing.path[index]
    if index < 6:
        return <float*>swing.spread[index - 3]
    if index == 6:
        return <float*>swing.pitch
    if index == 7:
        return <float*>swing.pitch_spread
    if index == 8:
        return <float*>swing.yaw
    return <float*>swing.response[index - 9]


cdef void write_swing(const Swing* swing, SwingValues* out) noexcept nogil:
    cdef uint32_t pair[2]
    cdef uint64_t bits
    cdef int index, i
    out.foot, out.under_way, out.first_ahead = swing.foot, swing.under_way, swing.first_ahead
    out.start_in, out.end_in, out.landing_in = swing.start_in, swing.end_in, swing.landing_in
    out.toe_off_in, out.heel_strike_in = swing.toe_off_in, swing.heel_strike_in
    out.toe_clearance = swing.toe_clearance
    out.direction[0], out.direction[1] = swing.direction[0], swing.direction[1]
    memcpy(out.origin, swing.origin, sizeof(out.origin))
    memcpy(out.landing, swing.landing, sizeof(out.landing))
    memcpy(out.landing_cov, swing.landing_cov, sizeof(out.landing_cov))
    for index in range(CURVES):
        for i in range(PATH_POINTS // 2):
            memcpy(pair, curve(swing, index) + 2 * i, 8)
            bits = <uint64_t>pair[1] << 32 | pair[0]
            memcpy(&out.curves[index][i], &bits, 8)


cdef bint read_swing(const SwingValues* values, Swing* out) noexcept nogil:
    cdef const double* scalars = <const double*>values
    cdef float* points
    cdef uint32_t pair[2]
    cdef uint64_t bits
    cdef int index, i, sound = True
    for i in range(<int>((sizeof(SwingValues) - sizeof(values.curves)) // sizeof(double))):
        sound &= fabs(scalars[i]) <= MAX_MAGNITUDE
    if not (sound and is_whole(values.foot, 1) and is_whole(values.under_way, 1)
            and is_whole(values.first_ahead, PATH_POINTS)
            and fabs(values.direction[0]) <= 1.001 and fabs(values.direction[1]) <= 1.001):
        return False
    out.foot, out.under_way = <int>values.foot, <int>values.under_way
    out.first_ahead, out.weight = <int>values.first_ahead, 1
    out.start_in, out.end_in, out.landing_in = values.start_in, values.end_in, values.landing_in
    out.toe_off_in, out.heel_strike_in = values.toe_off_in, values.heel_strike_in
    out.toe_clearance = values.toe_clearance
    out.direction[0], out.direction[1] = values.direction[0], values.direction[1]
    memcpy(out.origin, values.origin, sizeof(out.origin))
    memcpy(out.landing, values.landing, sizeof(out.landing))
    memcpy(out.landing_cov, values.landing_cov, sizeof(out.landing_cov))
    for index in range(CURVES):
        points = curve(out, index)
        for i in range(PATH_POINTS // 2):
            memcpy(&bits, &values.curves[index][i], 8)
            pair[0], pair[1] = <uint32_t>bits, <uint32_t>(bits >> 32)
            memcpy(points + 2 * i, pair, 8)
        for i in range(PATH_POINTS):
            sound &= fabs(points[i]) <= MAX_CURVE
    return sound
