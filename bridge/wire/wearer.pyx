from libc.math cimport fabs
from libc.string cimport memcpy

from bridge.wire.outcomes cimport DECODED, IGNORED, MVN_WEARER_LOST

cdef enum:
    SETTLING = 3                # poses during which a lower id may still take over
    MISSED = 30                 # poses of others with none of the wearer, before they count as gone


cdef int recognise(Cast* cast, int number, const Body* body) noexcept nogil:
    cdef Character* character = &cast.characters[number]
    cdef Stance stance
    cdef bint wearer, together
    stance.time = body.time
    memcpy(stance.points, body.ankle, sizeof(body.ankle))
    memcpy(stance.points[2], body.pelvis, sizeof(body.pelvis))
    wearer = number == cast.wearer if cast.chosen else is_wearer(cast, number, &stance)
    together = (stance.time == cast.stance.time
                or (character.seen and character.stance.time == cast.stance.time))
    character.seen, character.stance = True, stance
    if wearer:
        cast.wearer, cast.stance, cast.absent = number, stance, 0
        cast.poses = min(cast.poses + 1, <int>SETTLING)
        character.bystander = False
        return DECODED
    character.bystander = together or is_bystander(cast, number, &stance)
    cast.absent = min(cast.absent + 1, <int>MISSED)
    return MVN_WEARER_LOST if cast.absent == MISSED else IGNORED


cdef bint is_wearer(const Cast* cast, int number, const Stance* stance) noexcept nogil:
    cdef const Character* character = &cast.characters[number]
    cdef bint same_person = character.seen and follows(&character.stance, stance)
    if cast.poses == 0 or (cast.poses < SETTLING and number < cast.wearer):
        return True
    if number == cast.wearer:
        if follows(&cast.stance, stance):
            return True
        # A jump is for the core to judge, unless someone else has been given this id.
        return not is_bystander(cast, number, stance)
    if not same_person and stance.time != cast.stance.time and follows(&cast.stance, stance):
        return True
    return cast.absent == MISSED and not is_bystander(cast, number, stance)


cdef bint is_bystander(const Cast* cast, int number, const Stance* stance) noexcept nogil:
    """Whether this id, or this body under another id, was seen together with the wearer."""
    cdef int other
    if cast.characters[number].bystander:
        return True
    for other in range(CHARACTERS):
        if cast.characters[other].bystander and follows(&cast.characters[other].stance, stance):
            return True
    return False


cdef bint follows(const Stance* before, const Stance* after) noexcept nogil:
    """Whether one body could have given both poses, a few samples apart at most."""
    cdef double reach = 0.1 + 5 * min(fabs(after.time - before.time), 0.05)  # m; feet reach 5 m/s
    cdef int point, axis
    for point in range(3):
        for axis in range(3):
            if fabs(after.points[point][axis] - before.points[point][axis]) > reach:
                return False
    return True
