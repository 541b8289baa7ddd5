from libc.math cimport fabs, isfinite, sqrt
from libc.stdint cimport uint32_t
from libc.string cimport memcmp, memcpy, memset

from bridge.wire.byte_order cimport load_double, load_single
from bridge.wire.layouts cimport (
    COMMAND_KIND, FEET_BYTES, FEET_KIND, LONG_FEET_KIND, MARKERS_KIND, MAX_MAGNITUDE,
    NEXT_SWING, NOT_PREDICTED, PLAN_KIND, PREDICTION_KIND, THIS_SWING, VERDICT_KIND, WIRE_VERSION,
    PredictionMessage, is_whole,
)
from bridge.wire.outcomes cimport (
    BAD_ROTATION, DECODED, IGNORED, IMPOSSIBLE_STEP, NOT_FINITE, OUT_OF_RANGE, SENT_OSC,
    SENT_SINGLES, SENT_TEXT, SENT_VERDICT, UNKNOWN_KIND, WRONG_LENGTH, WRONG_VERSION,
)
from tripcore.body cimport HAS_FOOT_ROTATIONS, HAS_PELVIS, HAS_PELVIS_ROTATION, HAS_TOES
from tripcore.codes cimport NO_PREDICTION
from tripcore.gait.forecast cimport PATH_POINTS, Swing
from tripcore.stepping.plan cimport NO_FOOT, impossible_value


cdef int read_message(const uint8_t* data, size_t length, Message* out) noexcept nogil:
    cdef size_t i, count = length // sizeof(double)
    cdef bint big
    if count == 0:
        return name_mistake(data, length)
    big = is_kind(load_double(data, True))
    out.header.kind = load_double(data, big)
    if not is_kind(out.header.kind):
        return name_mistake(data, length)
    if out.header.kind == VERDICT_KIND:
        return SENT_VERDICT
    if count > 1 and load_double(data + 8, big) != WIRE_VERSION:
        return WRONG_VERSION
    if length != length_of(<int>out.header.kind):
        return WRONG_LENGTH
    for i in range(count):
        out.values[i] = load_double(data + 8 * i, big)
        if not isfinite(out.values[i]):
            return NOT_FINITE
    if fabs(out.header.time) > 1e15:
        return OUT_OF_RANGE
    if out.header.kind != PREDICTION_KIND and out.header.kind != COMMAND_KIND:
        for i in range(4, count):
            if fabs(out.values[i]) > MAX_MAGNITUDE:
                return OUT_OF_RANGE
    return DECODED


cdef inline bint is_kind(double value) noexcept nogil:
    return value >= FEET_KIND and is_whole(value, PLAN_KIND)


cdef inline size_t length_of(int kind) noexcept nogil:
    if kind == FEET_KIND:
        return FEET_BYTES
    if kind == LONG_FEET_KIND:
        return sizeof(FeetMessage)
    if kind == PREDICTION_KIND:
        return sizeof(PredictionMessage)
    if kind == MARKERS_KIND:
        return sizeof(MarkersMessage)
    if kind == COMMAND_KIND:
        return sizeof(CommandMessage)
    if kind == PLAN_KIND:
        return sizeof(PlanMessage)
    return sizeof(LandingsMessage)


cdef int name_mistake(const uint8_t* data, size_t length) noexcept nogil:
    """What a datagram that starts with no known kind most likely is."""
    cdef size_t i, text = 0, looked_at = min(length, <size_t>64)
    if length < 4:
        return WRONG_LENGTH
    if is_kind(load_single(data, False)) or is_kind(load_single(data, True)):
        return SENT_SINGLES
    if length >= 8 and length % 4 == 0 and (
            memcmp(data, b"#bundle", 8) == 0 or (data[0] == c"/" and c"a" <= data[1] <= c"z")):
        return SENT_OSC
    for i in range(looked_at):
        text += c" " <= data[i] <= c"~" or c"\t" <= data[i] <= c"\r"
    if text == looked_at or (text == length - 1 and data[text] == 0):
        return SENT_TEXT
    return UNKNOWN_KIND


cdef int read_feet(const FeetMessage* message, Body* out) noexcept nogil:
    memset(out, 0, sizeof(Body))
    out.time = message.header.time
    memcpy(out.ankle, message.ankle, sizeof(out.ankle))
    if message.header.kind == FEET_KIND:
        return DECODED
    if not is_whole(message.has, 15):
        return OUT_OF_RANGE
    out.has = <uint32_t>message.has
    if out.has & HAS_TOES:
        memcpy(out.toe, message.toe, sizeof(out.toe))
    if out.has & HAS_PELVIS:
        memcpy(out.pelvis, message.pelvis, sizeof(out.pelvis))
    if out.has & HAS_FOOT_ROTATIONS:
        memcpy(out.foot_rotation, message.foot_rotation, sizeof(out.foot_rotation))
        if not (normalise(out.foot_rotation[0]) and normalise(out.foot_rotation[1])):
            return BAD_ROTATION
    if out.has & HAS_PELVIS_ROTATION:
        memcpy(out.pelvis_rotation, message.pelvis_rotation, sizeof(out.pelvis_rotation))
        if not normalise(out.pelvis_rotation):
            return BAD_ROTATION
    return DECODED


cdef bint normalise(double* quaternion) noexcept nogil:
    cdef double square = 0, scale
    cdef int i
    for i in range(4):
        square += quaternion[i] * quaternion[i]
    if not 0.8 < square < 1.2:
        return False
    if fabs(square - 1) > 1e-12:  # so that a sample passed on by `xsens-side` keeps its bits
        scale = 1 / sqrt(square)
        for i in range(4):
            quaternion[i] *= scale
    return True


cdef int read_markers(const MarkersMessage* message, Markers* out) noexcept nogil:
    cdef int marker
    if not is_whole(message.visible, 7):
        return OUT_OF_RANGE
    memset(out, 0, sizeof(Markers))
    out.visible = <uint32_t>message.visible
    for marker in range(3):
        if out.visible >> marker & 1:
            memcpy(out.position[marker], message.positions[marker], sizeof(out.position[0]))
    return DECODED


cdef int read_command(const CommandMessage* message, Command* out) noexcept nogil:
    """Unknown codes and impossible arguments are passed on: the core refuses them in a verdict."""
    if message.code == 0:
        return IGNORED
    if not (is_whole(message.header.sequence, 4294967295.0) and is_whole(message.code, 0x7FFFFFFF)):
        return OUT_OF_RANGE
    out.code, out.number = <int>message.code, <uint32_t>message.header.sequence
    memcpy(out.values, message.values, sizeof(out.values))
    return DECODED


cdef int read_plan(const PlanMessage* message, Plan* out) noexcept nogil:
    if not (is_whole(message.header.sequence, 4294967295.0) and is_whole(message.foot, 2)):
        return OUT_OF_RANGE
    out[0] = Plan(<int>message.foot - 1, <uint32_t>message.header.sequence, message.length,
                  message.duration, message.clearance, message.width, message.rise)
    if out.foot == NO_FOOT:
        return DECODED
    return IMPOSSIBLE_STEP if out.number == 0 or impossible_value(out) else DECODED


cdef int read_landings(const LandingsMessage* message, Forecast* out) noexcept nogil:
    cdef Swing* swing
    cdef int state, foot
    for foot in range(2):
        if not is_whole(message.spots[foot].state, NEXT_SWING):
            return OUT_OF_RANGE
    memset(out, 0, sizeof(Forecast))
    out.time = message.feet.header.time
    for state in range(THIS_SWING, NEXT_SWING + 1):
        for foot in range(2):
            if message.spots[foot].state == state:
                swing = &out.swings[out.count]
                swing.foot, swing.under_way = foot, state == THIS_SWING
                swing.first_ahead, swing.weight = PATH_POINTS, 1
                memcpy(swing.landing, message.spots[foot].landing, sizeof(swing.landing))
                out.count += 1
    if message.spots[0].state == NOT_PREDICTED and message.spots[1].state == NOT_PREDICTED:
        out.reasons = NO_PREDICTION
    return DECODED
