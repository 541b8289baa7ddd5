# The way that the wearer's feet face. Radians from x, in the ground frame.
#
# Toes or rotations show it. With ankles alone it is the way of the last strides, until the trunk
# has clearly turned from that; the trunk is the pelvis or else the camera.
from tripcore.stepping.footprints cimport Foot

cdef struct Heading:
    float angle
    float doubt                 # its standard deviation, beyond the wearer's usual veering
    float yaw[2]                # of each shoe in its footprint

    bint has_course, has_trunk
    bint held                   # the feet have not moved since their last stride
    float course                # of the last strides
    float trunk
    float trunk_offset          # from the trunk to the course, in straight walking


cdef void find_heading(Heading* heading, const Foot* feet, bint shows_yaw) noexcept nogil
# A foot has moved by so much.
cdef void note_move(Heading* heading, float x, float y) noexcept nogil
# Of a foot whose ankle and toe are at `points`.
cdef float yaw_of(const double[2][3] points) noexcept nogil
