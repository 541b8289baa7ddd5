# Whether the wearer is walking as those in the prior did: briskly, one step upon another.
#
# A wearer whose last steps came slowly, or one at a time, must first show a rhythm again.
from libc.math cimport NAN, isnan

from tripcore.gait.swings cimport LANDED, SWINGING, Foot

cdef struct Rhythm:
    bint holds
    int lapses                  # 0 to 3: up for each that broke the rhythm, down for a step in it
    double beat                 # s: the last landing, or the lift that began the walk; NaN if none


cdef inline bint keeps_rhythm(Rhythm* rhythm, const Foot* feet, double now,
                              bint standing) noexcept nogil:
    cdef double longest_step = 1.15     # s; the slowest recorded walk takes 0.95
    cdef double brisk = 0.8, soon = 0.25    # m/s, within so many s of the lift
    cdef const Foot* foot
    cdef int side
    for side in range(2):
        foot = &feet[side]
        if foot.event == LANDED:
            if feet[1 - side].last.known and now - rhythm.beat < longest_step:
                rhythm.lapses = max(rhythm.lapses - 1, 0)
                rhythm.holds = rhythm.lapses < 2
            rhythm.beat = now
        elif (foot.state == SWINGING and not rhythm.holds and rhythm.lapses < 2
              and foot.speed > brisk and now - foot.lifted_at < soon):
            rhythm.holds, rhythm.beat = True, foot.lifted_at
    if not isnan(rhythm.beat) and (standing or now - rhythm.beat > longest_step):
        rhythm.holds, rhythm.lapses, rhythm.beat = False, min(rhythm.lapses + 1, 3), NAN
    return rhythm.holds
