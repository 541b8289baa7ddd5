# What the feed says about the wearer at one instant. Metres, seconds, z up.
from libc.stdint cimport uint32_t

cdef enum:
    LEFT = 0
    RIGHT = 1

cdef enum:                      # bits of Body.has; the ankles are always there
    HAS_TOES = 1
    HAS_FOOT_ROTATIONS = 2
    HAS_PELVIS = 4
    HAS_PELVIS_ROTATION = 8

cdef struct Body:
    double time                 # s, on the sender's clock
    double ankle[2][3]          # [LEFT or RIGHT][xyz]
    double toe[2][3]            # a point on the forefoot: a toe marker, or the ball of the foot
    double foot_rotation[2][4]  # wxyz; the foot's axes are x to the toes, z up when it is flat
    double pelvis[3]            # or the trunk: whichever carries the camera
    double pelvis_rotation[4]   # wxyz; x forward, y left, z up
    uint32_t has                # fields whose bit is clear are zero

cdef struct Markers:            # the three markers on the camera
    double position[3][3]       # [marker][xyz], m, in the optical system's frame
    uint32_t visible            # bit i: marker i was seen
