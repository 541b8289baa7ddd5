"""Tells walking from what the prior has never seen."""

from libc.math cimport fabs

from tripcore.body cimport HAS_FOOT_ROTATIONS, HAS_TOES, LEFT
from tripcore.gait.geometry cimport length
from tripcore.gait.history cimport Posture
from tripcore.gait.swings cimport SWINGING, Foot

cdef double HOLD = 1.0          # s
cdef double HOP = 0.35          # s; a runner would be in the air again by then
cdef double ONE_FLIGHT = 0.25   # s
cdef float FLIGHT = 0.045       # s
cdef double STAIR = 0.12        # m between two footprints of one foot; a ramp of 8% stays below
cdef double HIGHEST = 0.5       # m of ankle lift: a walker's own and the exoskeleton's, and more


cdef bint is_odd(Oddities* oddities, StepFollower follower) noexcept nogil:
    cdef Foot* feet = follower.detector.feet
    cdef double now = follower.detector.history.now
    cdef double elapsed = min(max(now - oddities.last_time, 0), 0.025)
    cdef bint odd = False
    cdef int side
    oddities.last_time = now
    oddities.flight *= 1 - elapsed / HOLD
    # In a fast walk the two ankles' speeds cross at about a fifth of their peak.
    if min(feet[0].speed, feet[1].speed) > 0.8 + 0.15 * max(feet[0].peak, feet[1].peak):
        oddities.flight = min(oddities.flight + elapsed, 1.2 * FLIGHT)
        if oddities.flight > FLIGHT:
            if now >= oddities.held_until:
                oddities.took_off = now
            oddities.held_until = max(oddities.held_until, now + HOP)
            odd = now - oddities.took_off > ONE_FLIGHT
    if follower.settled != NULL:
        side = follower.settled.swing.side
        odd |= feet[side].last.whole and fabs(
            feet[side].rest.ankle[side][2] - feet[side].origin.ankle[side][2]) > STAIR
    if follower.walking and feet[follower.lead].state == SWINGING:
        odd |= follower.moment.context.rise > HIGHEST or goes_backwards(follower)
    if odd:
        oddities.held_until = now + HOLD
    return now < oddities.held_until


cdef bint goes_backwards(StepFollower follower) noexcept nogil:
    cdef int side = follower.lead
    cdef Foot* foot = &follower.detector.feet[side]
    cdef const Posture* now = follower.detector.history.newest()
    cdef const double* axis = now.axis[1 - side]
    cdef double x = now.ankle[1 - side][0] - now.ankle[side][0]
    cdef double y = now.ankle[1 - side][1] - now.ankle[side][1]
    cdef double ahead, inside
    if foot.speed < 0.7 or follower.detector.feet[1 - side].speed > 0.3:
        return False
    if follower.detector.history.has & (HAS_TOES | HAS_FOOT_ROTATIONS):
        ahead = foot.velocity[0] * axis[0] + foot.velocity[1] * axis[1]
        if ahead > -0.7 * foot.speed * length(axis[0], axis[1]):
            return False
    # Going forwards, the left foot passes on the left of the right one, with its heel sinking.
    ahead = (x * foot.velocity[0] + y * foot.velocity[1]) / foot.speed
    inside = (x * foot.velocity[1] - y * foot.velocity[0]) / foot.speed
    return -0.12 < ahead < 0.02 and foot.velocity[2] > 0 and (
        inside if side == LEFT else -inside) < -0.04
