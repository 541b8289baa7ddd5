"""Reads the context of the step under way from the feed's history."""

from libc.math cimport sqrt
from libc.string cimport memset

from tripcore.body cimport HAS_FOOT_ROTATIONS, HAS_PELVIS, HAS_PELVIS_ROTATION, HAS_TOES
from tripcore.gait.geometry cimport frame_for, length
from tripcore.gait.history cimport Posture
from tripcore.gait.swings cimport SWINGING, Foot, flat_posture

cdef enum:
    LAGS = 9
    RECENT = 4                      # the lag that gives the heading in a turn
    DISTANT = 8                     # ... and in a straight walk

cdef double[LAGS] LAG = [0.033, 0.067, 0.117, 0.183, 0.267, 0.383, 0.75, 0.5, 1.167]
cdef int[5] SPARSE = [1, 2, 4, 7, 6]  # indices into LAG, for what moves less than the lead ankle
cdef double WOBBLE = 0.3            # rad; the recent heading strays by less in a straight walk
cdef float VEERING = 0.12           # rad off the course, past which the wearer means to leave it


cdef int lead_foot(SwingDetector detector) noexcept nogil:
    cdef const Foot* feet = detector.feet
    if feet[0].state == SWINGING and feet[1].state == SWINGING:
        if feet[0].lifted_at == feet[1].lifted_at:  # the feed began in mid-step
            return feet[1].peak > feet[0].peak
        return feet[1].lifted_at < feet[0].lifted_at
    if feet[0].state == SWINGING or feet[1].state == SWINGING:
        return feet[1].state == SWINGING
    return feet[1].landed_at < feet[0].landed_at


cdef void find_heading(const Posture* now, const Posture* past, double* heading) noexcept nogil:
    """The way the feet went over a whole stride, unless they have clearly turned from it."""
    cdef double recent[2]
    cdef double recent_size, size, turn
    cdef int axis
    for axis in range(2):
        recent[axis] = heading[axis] = now.ankle[0][axis] + now.ankle[1][axis]
        recent[axis] -= past[RECENT].ankle[0][axis] + past[RECENT].ankle[1][axis]
        heading[axis] -= past[DISTANT].ankle[0][axis] + past[DISTANT].ankle[1][axis]
    recent_size, size = length(recent[0], recent[1]) + 1e-9, length(heading[0], heading[1]) + 1e-9
    turn = 2 - 2 * (recent[0] * heading[0] + recent[1] * heading[1]) / (recent_size * size)
    turn /= turn + WOBBLE * WOBBLE
    for axis in range(2):
        heading[axis] = (1 - turn) * heading[axis] / size + turn * recent[axis] / recent_size


cdef inline void between(const Frame* frame, const double* start, const double* end,
                         float* out) noexcept nogil:
    cdef double x = end[0] - start[0], y = end[1] - start[1]
    out[0] = x * frame.heading[0] + y * frame.heading[1]
    out[1] = (y * frame.heading[0] - x * frame.heading[1]) * frame.outward


cdef inline void offset(const Frame* frame, const double* start, const double* end,
                        float* out) noexcept nogil:
    between(frame, start, end, out)
    out[2] = end[2] - start[2]


cdef inline float pointing(const Frame* frame, const double* axis, int part=1) noexcept nogil:
    """One part of the unit vector: along, outward or up."""
    cdef float parts[3]
    offset(frame, [0, 0, 0], axis, parts)
    return parts[part] / (sqrt(axis[0] ** 2 + axis[1] ** 2 + axis[2] ** 2) + 1e-9)


cdef void read_context(SwingDetector detector, const Course* course, int lead, Frame* frame,
                       Context* context) noexcept nogil:
    cdef Posture past[LAGS]
    cdef const Posture* now = detector.history.newest()
    cdef Foot* foot = &detector.feet[lead]
    cdef Foot* other = &detector.feet[1 - lead]
    cdef const double* ankle = now.ankle[lead]
    cdef const double* flat = flat_posture(foot).ankle[lead]
    cdef double time = detector.history.now
    cdef double heading[2]
    cdef int i
    for i in range(LAGS):
        detector.history.at(time - LAG[i], &past[i])
    find_heading(now, past, heading)
    frame[0] = frame_for(lead, ankle, heading[0], heading[1])

    memset(context, 0, sizeof(Context))
    for i in range(7):
        offset(frame, ankle, past[i].ankle[lead], context.lead[i])
    context.rise = ankle[2] - flat[2]
    between(frame, ankle, flat, context.origin)
    offset(frame, ankle, now.ankle[1 - lead], context.other)
    context.other_rise = now.ankle[1 - lead][2] - other.rest.ankle[1 - lead][2]
    for i in range(4):
        offset(frame, now.ankle[1 - lead], past[SPARSE[i + 1]].ankle[1 - lead],
               context.other_past[i])
    context.other_speed, context.assisted = other.speed / 10, foot.assisted
    if foot.state == SWINGING:
        context.swing_time, context.peak = min(time - foot.lifted_at, 1.2), foot.peak / 10
    context.age = min(time - detector.history.first, 1)
    if other.last.known:
        read_strides(foot, other, time, flat, now.ankle[1 - lead], frame, context)
    if course.landings > 2:
        read_course(course, frame, context)
    # A part that joined the feed a moment ago has no past to read.
    cdef int has = detector.history.has * (
        detector.history.has_since <= max(time - LAG[SPARSE[4]], detector.history.first))
    if has & (HAS_TOES | HAS_FOOT_ROTATIONS):
        context.has_shoes = 1
        context.pointing[:] = [
            pointing(frame, other.rest.axis[1 - lead]),
            pointing(frame, flat_posture(foot).axis[lead]),
            pointing(frame, now.axis[lead]), pointing(frame, past[SPARSE[1]].axis[lead])]
        context.toes_first = pointing(frame, other.rest.axis[1 - lead], 0)
        context.pitch = (pointing(frame, now.axis[lead], 2)
                         - pointing(frame, flat_posture(foot).axis[lead], 2))
    if has & HAS_PELVIS_ROTATION:
        context.has_facing = 1
        context.facing[:] = [pointing(frame, now.facing), pointing(frame, past[SPARSE[1]].facing),
                             pointing(frame, past[SPARSE[2]].facing)]
    if has & HAS_PELVIS:
        context.has_pelvis = 1
        between(frame, now.ankle[1 - lead], now.pelvis, context.pelvis)
        for i in range(5):
            offset(frame, now.pelvis, past[SPARSE[i]].pelvis, context.pelvis_past[i])


cdef void read_course(const Course* course, const Frame* frame, Context* context) noexcept nogil:
    cdef float velocity[2]
    cdef float veer
    between(frame, [0, 0], course.velocity, velocity)
    between(frame, [0, 0], course.stray, context.stray)
    veer = velocity[1] / (length(velocity[0], velocity[1]) + 1e-6)
    context.course_held = 1 - 2 / course.landings
    context.course = context.course_held * veer / (1 + (veer / VEERING) ** 4)


cdef void read_strides(const Foot* foot, const Foot* other, double time, const double* flat,
                       const double* other_ankle, const Frame* frame,
                       Context* context) noexcept nogil:
    cdef int seen = 0, i
    context.step_time = min(time - other.landed_at, 1.2)
    context.last_peak = other.last.peak / 10
    context.last_swing_time = context.last_step_time = 0.55
    context.strides[0][0] = 2 * (context.other[0] - context.origin[0])
    if other.last.whole:
        seen = 1
        offset(frame, other.last.start, other_ankle, context.strides[0])
        context.last_swing_time = min(other.landed_at - other.last.lifted_at, 1.2)
        context.last_step_time = context.last_swing_time
    if foot.last.known:
        context.last_step_time = min(max(other.landed_at - foot.landed_at, 0), 1.2)
    if seen == 1 and foot.last.known and foot.last.whole:
        seen = 2
        offset(frame, foot.last.start, flat, context.strides[1])
    if seen == 2 and other.earlier.known and other.earlier.whole:
        seen = 3
        offset(frame, other.earlier.start, other.last.start, context.strides[2])
    for i in range(max(seen, 1), 3):
        context.strides[i] = context.strides[i - 1]
    context.strides_seen = seen / 3.0
