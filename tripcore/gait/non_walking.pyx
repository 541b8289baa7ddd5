"""Tells walking from what the prior has never seen."""

from tripcore.body cimport HAS_FOOT_ROTATIONS, HAS_TOES, LEFT
from tripcore.gait.geometry cimport length
from tripcore.gait.history cimport Posture
from tripcore.gait.swings cimport SWINGING, Foot

cdef struct Rules:              # s
    double brief                # for which one sign holds; a runner would be in the air again
    double hold                 # ... and one that follows another
    double one_sign, repeat     # signs nearer together are one, and further apart unrelated
    float flight                # with both feet fast
    double highest              # m of ankle lift: two steep stairs, and a high step over them

cdef Rules RULES = Rules(brief=0.35, hold=1, one_sign=0.15, repeat=1.3, flight=0.045, highest=0.8)


cdef bint is_not_walking(NonWalking* signs, StepFollower follower) noexcept nogil:
    cdef Foot* feet = follower.detector.feet
    cdef double now = follower.detector.history.now
    cdef double elapsed = min(max(now - signs.last_time, 0), 0.025)
    cdef bint shows = False
    signs.last_time = now
    signs.flight *= 1 - elapsed / RULES.hold
    # In a fast walk the two ankles' speeds cross at about a fifth of their peak.
    if min(feet[0].speed, feet[1].speed) > 0.8 + 0.15 * max(feet[0].peak, feet[1].peak):
        signs.flight = min(signs.flight + elapsed, 1.2 * RULES.flight)
        shows = signs.flight > RULES.flight
    if follower.walking and feet[follower.lead].state == SWINGING:
        shows |= follower.context.rise > RULES.highest or goes_backwards(follower)
    if shows:
        if now - signs.shown_at > RULES.one_sign:
            signs.repeated = now - signs.shown_at < RULES.repeat
        signs.shown_at = now
    return now - signs.shown_at < (RULES.hold if signs.repeated else RULES.brief)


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
