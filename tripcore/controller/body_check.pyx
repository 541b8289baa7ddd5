"""Whether the trunk is over the feet."""

from libc.math cimport fabs, hypot, sqrt

from tripcore.body cimport LEFT, RIGHT
from tripcore.codes cimport FEED_STUCK, POSE_MISMATCH

cdef struct Rules:              # m, s
    double resting_reach        # of the trunk beyond the line between two resting ankles
    double moving_reach         # ... and from their middle, beyond
    double shift                # the half of a step by which it may stay over one foot
    double lever                # from the hips to whatever is tracked, which a tilt moves
    double aside                # in straight walking, on average
    double aside_in_turns       # more, for the share by which the mean direction falls short
    double averaged             # of walking
    double hold

# On recorded walks with turns and stairs, each is passed in about one sample of 1,000.
cdef Rules RULES = Rules(resting_reach=0.13, moving_reach=0.22, shift=0.25, lever=0.45, aside=0.115,
                         aside_in_turns=1.0, averaged=0.8, hold=0.6)
cdef double STRIDE = 0.03       # m that the feet's middle must move to show its direction


cdef uint32_t check_support(Support* support, const Trunk* trunk, const Body* body,
                            bint resting) noexcept nogil:
    cdef double middle[2]
    cdef double half[2]
    cdef double away[2]
    cdef double moved[2]
    cdef double tilt = 0, beyond, share, length, gain = not support.started
    cdef int axis
    for axis in range(2):
        middle[axis] = (body.ankle[LEFT][axis] + body.ankle[RIGHT][axis]) / 2
        half[axis] = body.ankle[LEFT][axis] - middle[axis]
        away[axis] = trunk.place[axis] - middle[axis]
        moved[axis] = middle[axis] - support.middle[axis]
    length = hypot(moved[0], moved[1]) if support.started else 0
    if length > STRIDE:
        support.walked = min(support.walked + length, RULES.averaged)
        share = min(length / support.walked, 1)
        support.aside += share * (
            (moved[0] * away[1] - moved[1] * away[0]) / length - support.aside)
        for axis in range(2):
            support.course[axis] += share * (moved[axis] / length - support.course[axis])
        gain = share / 4 * (body.time > support.stuck_until)
    if length > STRIDE or not support.started:
        support.middle = middle
        support.offset[0] += gain * (away[0] * trunk.ahead[0] + away[1] * trunk.ahead[1]
                                     - support.offset[0])
        support.offset[1] += gain * (away[1] * trunk.ahead[0] - away[0] * trunk.ahead[1]
                                     - support.offset[1])
        for axis in range(3):
            support.up[axis] += gain * (trunk.up[axis] - support.up[axis])
    if not support.started:
        support.started, support.stuck_until = True, body.time - 1

    away[0] -= support.offset[0] * trunk.ahead[0] - support.offset[1] * trunk.ahead[1]
    away[1] -= support.offset[0] * trunk.ahead[1] + support.offset[1] * trunk.ahead[0]
    for axis in range(3):
        tilt += (trunk.up[axis] - support.up[axis]) ** 2
    length = hypot(half[0], half[1])
    if resting:
        share = min(max((away[0] * half[0] + away[1] * half[1]) / (length * length + 1e-9), -1), 1)
        beyond = hypot(away[0] - share * half[0], away[1] - share * half[1]) - RULES.resting_reach
    else:
        beyond = hypot(away[0], away[1]) - min(length, RULES.shift) - RULES.moving_reach
    # Until the wearer has walked, the usual place is that of one sample.
    if beyond > RULES.lever * sqrt(tilt) + min(length, RULES.shift) / 2 * (
            1 - support.walked / RULES.averaged):
        support.stuck_until = body.time + RULES.hold
    return FEED_STUCK * (body.time < support.stuck_until) | POSE_MISMATCH * is_off_centre(support)


cdef bint is_off_centre(const Support* support) noexcept nogil:
    # In the first step or two the trunk has been over one foot only.
    return fabs(support.aside) > (
        RULES.aside * (2 - support.walked / RULES.averaged)
        + RULES.aside_in_turns * (1 - hypot(support.course[0], support.course[1])))
