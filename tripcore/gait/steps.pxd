# Follows the walk step by step, and keeps each step's moments until its swing has settled and the
# step can be learned from.
from libc.stdint cimport int64_t

from tripcore.body cimport Body
from tripcore.gait.context cimport Context, Outcome
from tripcore.gait.course cimport Course
from tripcore.gait.forecast cimport MAX_SWINGS
from tripcore.gait.geometry cimport Frame
from tripcore.gait.shapes cimport Measured
from tripcore.gait.swings cimport SwingDetector
from tripcore.gait.template cimport Cues, Match, Pace, Template

cdef enum:
    MOMENTS = 96                # kept of a step, at least 15 ms apart
    STEPS = 4                   # under way, settling, being learned from, and one to spare

cdef struct Moment:
    double time
    Frame frame
    Cues cues
    Match matched
    Outcome usual[MAX_SWINGS]   # by the template and its regression

cdef struct Step:
    int side
    bint sound                  # seen whole, in a run of steps, and the wearer's own doing
    double began_at             # the other foot's landing
    int count
    Moment moments[MOMENTS]
    float origin[2]             # these three are the Context's at the last moment
    float strides[2][3]
    float last_swing_time
    Pace pace                   # these two are known once the swing has settled
    Measured swing


cdef class StepFollower:
    cdef SwingDetector detector
    cdef bint has_looked        # at the feed for long enough to see how the feet move
    cdef bint walking           # there is a lead foot, and the next three fields are up to date
    cdef int lead
    cdef Context context
    cdef Moment* moment
    cdef Step* settled          # for one sample: the step whose swing has just settled, or NULL

    cdef Course course
    cdef Step steps[STEPS]
    cdef int64_t number         # of the step under way
    cdef Step* settling[2]
    cdef Moment spare           # for a moment that is not kept

    # Returns false if the sample was skipped.
    cdef bint observe(self, const Body* body, const Template* usual) noexcept nogil
    cdef void restart(self) noexcept nogil
    # Nothing that has been seen so far is to be learned from.
    cdef void disown(self) noexcept nogil

    cdef void land(self, int side) noexcept nogil
    cdef void settle(self, int side) noexcept nogil


# What came of a settled step, as seen from one of its moments.
cdef Outcome outcome_of(const Step* step, const Moment* moment) noexcept nogil
# Add a settled step to the template. Returns how much it counted, 0 to 1.
cdef float add_to_template(const Step* step, Template* usual) noexcept nogil
