# The trunk and the feet are one body, so each shows when the other is stuck or misplaced: the trunk
# stays over the feet. One check follows the pelvis, and another the camera.
from libc.stdint cimport uint32_t

from tripcore.body cimport Body

cdef struct Trunk:              # ground frame
    double place[2]
    double ahead[2]             # unit vector
    double up[3]                # the vertical on the trunk's own axes

cdef struct Support:            # all zero at the start
    bint started
    double offset[2]            # m, usual place from between the ankles: ahead and to the left
    double up[3]                # the usual
    double middle[2]            # between the ankles, when it had last moved
    double walked               # m, up to the length of the averages
    double course[2]            # mean of the walk's unit direction: shorter in a turn
    double aside                # m, mean of the trunk's place to the left of the walk
    double stuck_until          # s, sender's time


# Returns FEED_STUCK, and POSE_MISMATCH if the trunk keeps to one side of the feet.
# `resting`: neither foot moves.
cdef uint32_t check_support(Support* support, const Trunk* trunk, const Body* body,
                            bint resting) noexcept nogil
