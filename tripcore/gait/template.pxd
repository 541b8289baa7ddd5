# The step template: a wearer's mean cues and outcome at each phase of a step, for each foot.
#
# The phase is where the present cues best match the template, so no duration is assumed. What is
# left over, the deviation, is what regression.pxd works on.
from tripcore.gait.context cimport Context, Outcome
from tripcore.gait.forecast cimport MAX_SWINGS

cdef enum:
    KNOTS = 16                  # evenly spaced in time over a step
    DEVIATIONS = 28             # the last 8 are the pelvis's
    ANKLE_DEVIATIONS = 20
    MARKS = 4
    KNOT = 40                   # floats in a Knot

cdef struct Cues:               # the few parts of a Context that tell one wearer's steps apart
    float values[DEVIATIONS]
    float marks[MARKS]          # those that tell the phase
    float step_time
    float has_shoes, has_pelvis
    float age                   # see Context

cdef struct Knot:
    Cues cues
    Outcome outcome

cdef struct Template:
    float steps[2]              # how many each foot's means stand for
    float pelvis_steps[2]
    float pace[2]               # the mean of Pace.values
    Knot knots[2][KNOTS]

cdef struct Pace:               # enough of a stride to tell an odd one, or a new speed; all in m
    float values[2]             # its length, and its swing time at 0.7 m/s
    float change                # squared distance from the strides before
    float turn                  # how far it veered from the last

cdef struct Match:
    float steps                 # behind the template; 0: there is none yet, and the rest is zero
    float nearness              # of the landing, by the template: from 0, 0.75 s before it, to 1
    float has_pelvis            # both the template and the cues have one
    float deviation[DEVIATIONS]
    Outcome outcomes[MAX_SWINGS]

cdef void read_cues(const Context* context, Cues* out) noexcept nogil
cdef void match(const Template* usual, int lead, const Cues* cues, Match* out) noexcept nogil
# How much a stride should count, 0 to 1. One that is like neither the template nor those before it
# is a stumble or a turn, and leaves the template as it is. One that is like those before but not
# the template is a new way of walking, and the old one fades.
cdef float weigh(Template* usual, const Pace* pace) noexcept nogil
cdef void absorb(Template* usual, int lead, const Knot* knots, float weight) noexcept nogil
