# What stands on the floor or is sunk into it, in one frame, as a few things that can be followed
# from frame to frame. Each column of samples is read from the bottom up to its first abrupt change
# of height, and neighbours that meet the same thing are joined.
from tripcore.terrain.samples cimport Samples
from tripcore.terrain.viewpoint cimport Viewpoint

cdef enum:
    MAX_LANDMARKS = 12

cdef struct Landmark:           # m and rad, along the floor from the camera
    float range                 # of its nearest point
    float bearing               # of the middle between its sides, from the ground frame's x
    float nearest_bearing
    float width
    bint distinct               # it stands well out of the noise, and
    bint whole                  # both its sides are in view
    bint faced                  # its nearest point is
    bint may_move               # it is tall and narrow, as people and crutches are

cdef struct Landmarks:
    int count
    Landmark found[MAX_LANDMARKS]


# `heights` has each sample's, above the floor.
cdef void find_landmarks(Samples samples, const float* heights, const Viewpoint* view,
                         Landmarks* out) noexcept nogil
