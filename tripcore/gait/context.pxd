# What foretells a step, and what there is to foretell.
#
# The lead foot is the one that lands next, and a step runs from one landing to the next. All is
# seen from the lead ankle as it is now, along the walker's heading, with the right foot mirrored
# into a left one: so no place, direction or side is special. Metres and seconds.
from tripcore.gait.course cimport Course
from tripcore.gait.geometry cimport Frame
from tripcore.gait.swings cimport SwingDetector

cdef enum:
    CONTEXT = 92                # floats in a Context
    OUTCOME = 4                 # ... and in an Outcome

cdef struct Context:
    float lead[7][3]            # where the lead ankle was, 0.03 to 0.75 s ago
    float rise                  # of the lead ankle since it lay flat
    float other[3]              # the other ankle
    float other_rise
    float other_past[4][3]      # where that was 0.12 to 0.75 s ago, from where it is
    float origin[2]             # where the lead ankle lay flat
    float strides[3][3]         # the last three, newest first; one not seen copies the one after
    float swing_time            # since the lead foot lifted; 0 before
    float step_time             # since the other foot landed
    float peak                  # of the lead foot's speed in this swing, in 10 m/s
    float last_swing_time, last_step_time, last_peak
    float strides_seen          # in thirds
    float age                   # of the feed, up to 1 s
    float other_speed           # in 10 m/s
    float assisted              # the exoskeleton has been advised to change this swing
    float course                # outward part of its direction
    float stray[2]              # from the course, at the last landing
    float course_held           # for how long, from 0 to 1
    # A turn shows first in how the feet and the pelvis point: outward parts of their unit axes.
    float has_shoes             # toes or orientations
    float pointing[4]           # the other foot, and the lead one: flat, now and 0.12 s ago
    float toes_first            # forward part of the other foot's axis
    float pitch                 # upward part of the lead foot's, less that when it lay flat
    float has_facing
    float facing[3]             # now, and 0.12 and 0.27 s ago
    float has_pelvis
    float pelvis[2]             # from the other ankle
    float pelvis_past[5][3]     # where it was 0.07 to 0.75 s ago, from where it is

cdef struct Outcome:            # of one swing
    float landing[2]            # the lead foot's from its ankle; a later one's from the one before
    float landing_in            # likewise from now, or from the landing before
    float swing_time            # from lift to landing

cdef int lead_foot(SwingDetector detector) noexcept nogil
cdef void read_context(SwingDetector detector, const Course* course, int lead, Frame* frame,
                       Context* context) noexcept nogil
