# Finds swings as they happen, from each ankle's horizontal speed over the ground.
#
#   PLANTED --speed passes 0.3 m/s--> SWINGING --speed falls below a quarter of its peak--> SETTLING
#   SETTLING --0.25 s later, at the landing spot--> PLANTED
#
# A movement too small to be a step goes straight back to PLANTED.
from tripcore.body cimport Body
from tripcore.gait.history cimport History, Posture

cdef enum:                      # Foot.state
    PLANTED = 0
    SWINGING = 1
    SETTLING = 2

cdef enum:                      # Foot.event, for one sample
    LIFTED = 1
    LANDED = 2
    SETTLED = 3

cdef struct Stride:             # a swing that has landed
    bint known                  # false before the first, and again once the wearer stands
    bint whole
    double start[3]
    double lifted_at
    double peak

cdef struct Foot:               # ground frame; times are the sender's
    int state
    int event
    bint whole                  # the swing was seen from a foot lying flat, with no long gap
    bint assisted               # the exoskeleton has had a hand in this swing, or the coming one
    double velocity[3]          # m/s over the last 1/30 s
    double speed                # horizontal
    double peak                 # of that speed in this swing
    double lifted_at
    double landed_at
    Stride last, earlier
    Posture origin              # as this foot lay flattest before its latest swing
    Posture rest                # ... and since that swing landed
    double unrest               # m/s at `rest`; it grows, so that a newer rest takes over


cdef class SwingDetector:
    cdef History history
    cdef Foot feet[2]

    # Returns false if the sample was skipped (see History.add), and there are then no new events.
    cdef bint observe(self, const Body* body) noexcept nogil
    cdef void restart(self) noexcept nogil
    # Both feet have been planted for longer than in any walk.
    cdef bint standing(self) noexcept nogil

    cdef void follow(self, int side, double speed_before, double elapsed) noexcept nogil


cdef inline double settling_time() noexcept nogil:
    """Seconds from a landing to the reading of its spot."""
    return 0.25


cdef inline const Posture* flat_posture(const Foot* foot) noexcept nogil:
    """Before the swing under way or, if there is none, the next."""
    return &foot.origin if foot.state == SWINGING else &foot.rest
