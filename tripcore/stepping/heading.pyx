"""Which way the next step goes."""

from libc.math cimport atan2f, cosf, fabsf, hypotf

from tripcore.body cimport LEFT, RIGHT
from tripcore.gait.geometry cimport wrapped
from tripcore.stepping.footprints cimport ANKLE, TOE

cdef float ROCKING = 0.17       # rad by which a trunk turns to and fro in straight walking
cdef float TRUNK_DOUBT = 0.07   # rad, of a heading from the trunk alone
cdef float STANCE_DOUBT = 0.4   # ... and from the line between the ankles alone
cdef float SHORTEST_STRIDE = 0.12   # m; a shorter move shows no direction


cdef float yaw_of(const double[2][3] points) noexcept nogil:
    return atan2f(points[TOE][1] - points[ANKLE][1], points[TOE][0] - points[ANKLE][0])


cdef void find_heading(Heading* heading, const Foot* feet, bint shows_yaw) noexcept nogil:
    cdef const double* left = feet[LEFT].footprint[ANKLE]
    cdef const double* right = feet[RIGHT].footprint[ANKLE]
    cdef float turn = 0
    if shows_yaw:
        heading.yaw[:] = [yaw_of(feet[LEFT].footprint), yaw_of(feet[RIGHT].footprint)]
        heading.angle = heading.yaw[LEFT] + wrapped(heading.yaw[RIGHT] - heading.yaw[LEFT]) / 2
        heading.doubt = 0
        return
    if heading.has_course:
        if heading.has_trunk:
            turn = wrapped(heading.trunk + heading.trunk_offset - heading.course)
            turn *= turn ** 4 / (turn ** 4 + ROCKING ** 4)
        # Over feet that have not moved, a turned trunk may or may not lead the step.
        heading.angle = heading.course + (turn / 2 if heading.held else turn)
        heading.doubt = fabsf(turn) / 2 if heading.held else TRUNK_DOUBT
    elif heading.has_trunk:
        heading.angle, heading.doubt = heading.trunk, TRUNK_DOUBT
    else:
        heading.angle, heading.doubt = atan2f(right[0] - left[0], left[1] - right[1]), STANCE_DOUBT
    heading.yaw[LEFT] = heading.yaw[RIGHT] = heading.angle


cdef void note_move(Heading* heading, float x, float y) noexcept nogil:
    cdef float stride = hypotf(x, y), veer = wrapped(atan2f(y, x) - heading.angle)
    cdef float gain = stride / (stride + 0.15) if heading.has_course and heading.held else 1
    # Without a trunk, nothing tells a step aside or back from a turn.
    heading.held = stride > SHORTEST_STRIDE and (cosf(veer) > 0.7 or not heading.has_trunk)
    heading.course = heading.angle + heading.held * gain * veer
    if heading.held and heading.has_trunk:
        heading.trunk_offset += (0.25 if heading.has_course else 0.5) * wrapped(
            heading.course - heading.trunk - heading.trunk_offset)
    heading.has_course |= heading.held
