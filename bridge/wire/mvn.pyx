from libc.math cimport M_PI, cos, fabs, sin

from bridge.wire.byte_order cimport load_single, load_word
from bridge.wire.layouts cimport MAX_MAGNITUDE
from bridge.wire.native cimport normalise
from bridge.wire.outcomes cimport (
    BAD_ROTATION, DECODED, IGNORED, INCOMPLETE, MVN_NO_POSE, MVN_TRUNCATED, NOT_FINITE,
)
from bridge.wire.wearer cimport recognise
from tripcore.body cimport HAS_FOOT_ROTATIONS, HAS_PELVIS, HAS_PELVIS_ROTATION, HAS_TOES

cdef enum:
    HEADER_BYTES = 24
    UNSPLIT = 0x80              # part 0, and the last
    EULER = 1
    QUATERNION = 2
    PELVIS = 0                  # rows of SplitPose.values; add LEFT or RIGHT to the next two
    FOOT = 1
    TOE = 3
    WHOLE = (1 << SEGMENTS_USED) - 1
    PATIENCE = 200              # datagrams with no body, before that is called a mistake

cdef double UPRIGHT = 0.5       # m that a standing person's pelvis is above the ankles, at least


cdef int read_mvn(MvnStream* stream, const uint8_t* data, size_t length, Body* out) noexcept nogil:
    cdef SplitPose* pose
    cdef int outcome, type
    if length < HEADER_BYTES:
        return MVN_TRUNCATED
    type = data[5] - c"0" if data[4] == c"0" else 0
    if type != EULER and type != QUATERNION:
        return no_pose(stream, IGNORED)
    if length != <size_t>(HEADER_BYTES + data[11] * item_bytes(type)):
        return MVN_TRUNCATED
    pose = find_pose(stream, data, type)
    if pose.arrived == WHOLE:
        return IGNORED
    if not collect(pose, data + HEADER_BYTES, data[11], stream.camera_segment):
        pose.arrived = 0
        return NOT_FINITE
    if pose.arrived != WHOLE:  # a part, or a tracked object, which has one segment
        return no_pose(stream, IGNORED if data[10] == UNSPLIT else INCOMPLETE)
    stream.without_pose = 0
    stream.counter = pose.counter
    outcome = to_body(stream, pose, out)
    if outcome == DECODED:
        outcome = recognise(&stream.cast, pose.character, out)
    return outcome


cdef inline int item_bytes(int type) noexcept nogil:
    return 28 if type == EULER else 32


cdef inline int no_pose(MvnStream* stream, int outcome) noexcept nogil:
    if stream.without_pose == PATIENCE:
        return MVN_NO_POSE
    stream.without_pose += 1
    return outcome


cdef SplitPose* find_pose(MvnStream* stream, const uint8_t* header, int type) noexcept nogil:
    """The pose that this datagram belongs to; a new one takes the place of the oldest."""
    cdef uint32_t counter = load_word(header + 6, True), milliseconds = load_word(header + 12, True)
    cdef SplitPose* pose
    cdef int i
    if header[10] != UNSPLIT:
        for i in range(POSES_IN_FLIGHT):
            pose = &stream.poses[i]
            if (pose.counter == counter and pose.milliseconds == milliseconds
                    and pose.character == header[16] and pose.type == type):
                return pose
    pose = &stream.poses[stream.next_pose]
    if header[10] != UNSPLIT:
        stream.next_pose = (stream.next_pose + 1) % POSES_IN_FLIGHT
    pose.counter, pose.milliseconds = counter, milliseconds
    pose.character, pose.type, pose.arrived = header[16], type, 0
    return pose


cdef inline int index_of(uint32_t segment, uint32_t camera_segment) noexcept nogil:
    """Segments are numbered from 1 on the wire."""
    if segment == camera_segment:
        return PELVIS
    if segment == 22 or segment == 18:
        return FOOT + (segment == 18)
    if segment == 23 or segment == 19:
        return TOE + (segment == 19)
    return -1


cdef bint collect(SplitPose* pose, const uint8_t* item, int count,
                  uint32_t camera_segment) noexcept nogil:
    """Keep the segments that are used. False if one of them is not a sane number."""
    cdef int size = item_bytes(pose.type), sound = True, index, i
    while count > 0 and pose.arrived != WHOLE:
        index = index_of(load_word(item, True), camera_segment)
        if index >= 0 and not pose.arrived >> index & 1:
            pose.arrived |= 1u << index
            for i in range(size // 4 - 1):
                pose.values[index][i] = load_single(item + 4 + 4 * i, True)
                sound &= fabs(pose.values[index][i]) <= MAX_MAGNITUDE
        item += size
        count -= 1
    return sound


cdef int to_body(MvnStream* stream, const SplitPose* pose, Body* out) noexcept nogil:
    cdef double leg[3]
    cdef double scale
    cdef bint y_up, sound
    cdef int i
    for i in range(3):
        leg[i] = pose.values[PELVIS][i] - (pose.values[FOOT][i] + pose.values[FOOT + 1][i]) / 2
    # Type 02 comes in metres although the specification says centimetres, so measure the legs.
    scale = 0.01 if fabs(leg[0]) + fabs(leg[1]) + fabs(leg[2]) > 10 else 1
    if pose.type == QUATERNION:
        # Once z was up it stays so: someone who has fallen must not be stood up again.
        stream.seen_z_up |= leg[2] * scale > UPRIGHT and leg[2] > fabs(leg[1])
        stream.y_up = not stream.seen_z_up and (stream.y_up or leg[1] * scale > UPRIGHT)
    y_up = pose.type == EULER or stream.y_up

    out.time = pose.milliseconds / 1000.0
    out.has = HAS_TOES | HAS_FOOT_ROTATIONS | HAS_PELVIS | HAS_PELVIS_ROTATION
    to_z_up(pose.values[PELVIS], y_up, scale, out.pelvis)
    sound = read_rotation(pose, PELVIS, y_up, out.pelvis_rotation)
    for i in range(2):
        to_z_up(pose.values[FOOT + i], y_up, scale, out.ankle[i])
        to_z_up(pose.values[TOE + i], y_up, scale, out.toe[i])
        if out.toe[i][0] == out.toe[i][1] == out.toe[i][2] == 0:  # the sender left it blank
            out.has &= ~<uint32_t>HAS_TOES
        sound &= read_rotation(pose, FOOT + i, y_up, out.foot_rotation[i])
    return DECODED if sound else BAD_ROTATION


cdef inline void to_z_up(const double* vector, bint y_up, double scale, double* out) noexcept nogil:
    if y_up:
        out[0], out[1], out[2] = scale * vector[2], scale * vector[0], scale * vector[1]
    else:
        out[0], out[1], out[2] = scale * vector[0], scale * vector[1], scale * vector[2]


cdef bint read_rotation(const SplitPose* pose, int index, bint y_up, double* out) noexcept nogil:
    cdef const double* quaternion = &pose.values[index][3]
    cdef double converted[4]
    if pose.type == EULER:
        from_euler(&pose.values[index][3], converted)
        quaternion = converted
    out[0] = quaternion[0]
    to_z_up(quaternion + 1, y_up, 1, out + 1)
    return normalise(out)


cdef void from_euler(const double* degrees, double* out) noexcept nogil:
    """Turns about the fixed x, then y, then z: the order in which real 01 and 02 poses agree."""
    cdef double half = M_PI / 360
    cdef double cx = cos(half * degrees[0]), sx = sin(half * degrees[0])
    cdef double cy = cos(half * degrees[1]), sy = sin(half * degrees[1])
    cdef double cz = cos(half * degrees[2]), sz = sin(half * degrees[2])
    out[0] = cz * cy * cx + sz * sy * sx
    out[1] = cz * cy * sx - sz * sy * cx
    out[2] = cz * sy * cx + sz * cy * sx
    out[3] = sz * cy * cx - cz * sy * sx
