# Whether the wearer is walking as those in the prior did: briskly, each foot passing the other.
#
# One stop leaves that as it is. A wearer whose last steps came slowly, one at a time or step-to
# must first show a rhythm again.
from libc.math cimport NAN, isnan

from tripcore.gait.geometry cimport distance
from tripcore.gait.swings cimport LANDED, SWINGING, Foot

cdef struct Rhythm:
    bint holds
    int lapses                  # 0 to 3: up for each pause or closing step, down for a stride
    bint quick                  # the last step that followed another came at a person's own pace
    bint passed                 # the last step went past the other foot
    double beat                 # s: the last landing, or the lift that began the walk; NaN if none


cdef inline bint passes(const Foot* foot, const double* ankle, const double* other) noexcept nogil:
    cdef const double* start = foot.last.start
    return ((ankle[0] - other[0]) * (ankle[0] - start[0]) + (ankle[1] - other[1])
            * (ankle[1] - start[1])) > 0.06 * distance(ankle, start)


cdef inline void follow_rhythm(Rhythm* rhythm, const Foot* feet, const double[2][3] ankles,
                               double now, bint standing) noexcept nogil:
    cdef double longest_step = 1.15         # s
    cdef double quick_step = 0.75           # s; no exoskeleton steps so fast
    cdef double brisk = 0.8, soon = 0.25    # m/s, within so many s of the lift
    cdef const Foot* foot
    cdef bint passed
    cdef int side
    for side in range(2):
        foot = &feet[side]
        if foot.event == LANDED:
            passed = passes(foot, ankles[side], ankles[1 - side])
            if not isnan(rhythm.beat) and now - feet[1 - side].landed_at < longest_step:
                rhythm.quick = now - feet[1 - side].landed_at < quick_step and foot.last.whole
            if now - rhythm.beat < quick_step and foot.last.whole:
                rhythm.holds, rhythm.lapses = True, max(min(rhythm.lapses, 2) - 1, 0)
            elif not passed:
                rhythm.lapses = min(rhythm.lapses + 1, 3)
                rhythm.holds &= rhythm.lapses < 2
            elif rhythm.passed and not isnan(rhythm.beat):
                rhythm.lapses = max(rhythm.lapses - 1, 0)
                rhythm.holds = rhythm.lapses < 2
            rhythm.beat, rhythm.passed = now, passed
        elif (foot.state == SWINGING and not rhythm.holds and rhythm.lapses < 2
              and (rhythm.quick or foot.speed > brisk) and now - foot.lifted_at < soon):
            rhythm.holds, rhythm.beat, rhythm.passed = True, foot.lifted_at, False
    if not isnan(rhythm.beat) and (standing or now - rhythm.beat > longest_step):
        rhythm.lapses = min(rhythm.lapses + rhythm.passed, 3)  # a closing step has been counted
        rhythm.holds, rhythm.beat = False, NAN
