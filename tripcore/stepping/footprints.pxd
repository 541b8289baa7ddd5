# Follows each foot from footprint to footprint. A swing begins with a distance and ends at a share
# of its own peak speed, so no foot is too slow and no swing too long. Ground frame.
#
#   RESTING --1 cm from its footprint--> STIRRING --2.5 cm--> SWINGING --down and slow--> RESTING
#
# The distances grow with the feed's noise, which is measured on the quieter foot.
from libc.stdint cimport uint32_t

from tripcore.body cimport Body

cdef enum:                      # Foot.state
    RESTING = 0
    STIRRING = 1
    SWINGING = 2

cdef enum:
    ANKLE = 0                   # points of a foot
    TOE = 1                     # the ankle again, if the feed has neither toes nor rotations
    TRAIL = 64

cdef struct Mark:               # of a swing; s and m from its start
    float time, x, y, sole_rise

cdef struct Foot:
    int state
    bint landed                 # with the newest sample
    bint whole                  # the swing was seen from a foot at rest
    double point[2][3]          # [ANKLE or TOE], smoothed
    double velocity[2][3]
    double footprint[2][3]      # where those rest or, in a swing, rested
    double origin[2][3]         # ... and before the latest swing
    double lingers[3]           # where the ankle has been since `moved_at`
    double stirred_at, moved_at, landed_at      # s, sender's time
    float peak                  # m/s in this swing
    float peak_sink             # m/s downward
    float highest               # m, of the ankle's rise
    float due_rise              # m by which the swing is expected to change level
    Mark trail[TRAIL]           # the swing so far, thinned whenever it is full
    int marks
    float spacing               # s between marks


cdef class Footprints:
    cdef Foot feet[2]
    cdef double first, now      # s, of the first sample and of the newest
    cdef float noise            # m, standard deviation of each fed coordinate
    cdef float speed_noise      # m/s, of each smoothed velocity
    cdef bint shows_yaw         # the feed has toes or rotations

    cdef int samples            # since the restart, up to a few
    cdef uint32_t has
    cdef double fed[2][2][3]    # [newest first][foot]: the last two ankles, as they came
    cdef double period          # s between those two

    cdef void observe(self, const Body* body) noexcept nogil
    cdef void restart(self) noexcept nogil
    # Both feet are known, and in their footprints.
    cdef bint rest(self) noexcept nogil

    cdef void measure_noise(self, const Body* body, double elapsed) noexcept nogil
    cdef void follow(self, int side, double elapsed) noexcept nogil


# The height of the shoe's lowest end above its footprint, as far as the feed shows it.
# Below that it is negative.
cdef float sole_rise(const Foot* foot) noexcept nogil
