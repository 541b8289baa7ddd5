# What foretells a step, and what there is to foretell.
#
# The lead foot is the one that lands next, and a step runs from one landing to the next. All is
# seen from the lead ankle as it is now, along the walker's heading, with the right foot mirrored
# into a left one: so no place, direction or side is special. Metres and seconds.
from tripcore.gait.course cimport Course
from tripcore.gait.geometry cimport Frame
from tripcore.gait.swings cimport SwingDetector

cdef enum:
    CONTEXT = 64                # floats in a Context
    WITHOUT_PELVIS = 56
    OUTCOME = 4                 # floats in an Outcome

cdef struct Context:
    float lead[7][3]            # where the lead ankle was, 0.03 to 0.75 s ago
    float rise                  # of the lead ankle since it lay flat
    float other[3]              # the other ankle; z is its own rise
    float other_past[3][2]      # where that was 0.13, 0.25 and 0.5 s ago, from where it is
    float origin[2]             # where the lead ankle lay flat
    float strides[3][2]         # the last three, newest first; one not seen copies the one after
    float swing_time            # since the lead foot lifted; 0 before
    float step_time             # since the other foot landed
    float peak                  # of the lead foot's speed in this swing, in 10 m/s
    float last_swing_time, last_step_time, last_peak
    float strides_seen          # in thirds
    float age                   # of the feed, up to 1 s
    float has_shoes             # toes or orientations: a turn shows first in how the feet point
    float pointing[3]           # outward part of the unit axis: other foot, lead flat, lead now
    float course                # outward part of its direction
    float stray[2]              # from the course, at the last landing
    float course_held           # for how long, from 0 to 1
    float has_pelvis
    float pelvis[4][2]          # now, from the other ankle; then where it was, from where it is

cdef struct Outcome:            # of one swing
    float landing[2]            # the lead foot's from its ankle; a later one's from the one before
    float landing_in            # likewise from now, or from the landing before
    float swing_time            # from lift to landing

cdef int lead_foot(SwingDetector detector) noexcept nogil
cdef void read_context(SwingDetector detector, const Course* course, int lead, Frame* frame,
                       Context* context) noexcept nogil
