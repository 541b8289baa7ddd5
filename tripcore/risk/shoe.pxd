# Where the shoe is, given the ankle. A feed's "ankle" may be the joint's centre or a marker on the
# outer ankle bone, some 4 cm apart, so the shoe's place is learned while the foot lies flat: from
# the toe and the foot's orientation if the feed has them, else from how far apart the ankles are.
from tripcore.body cimport Body
from tripcore.gait.forecast cimport PATH_POINTS, Forecast, Swing

cdef enum:                      # the two edges of the sole that lead into a contact
    TOE = 0
    HEEL = 1

cdef struct Shoe:               # metres from the ankle, on the axes of the flat foot
    float ahead[2]              # [TOE or HEEL]; the heel's is negative
    float left[2]               # of the middle of each edge
    float below                 # to the sole
    float half_width
    float left_spread           # standard deviation of `left`
    bint enclosed               # it is a box on the swing's own axes, which does not turn

cdef struct Tracks:             # the middle of each edge through a swing, in the swing's frame
    float along[2][PATH_POINTS]     # [TOE or HEEL]
    float across[2][PATH_POINTS]
    float height[2][PATH_POINTS]    # above the level that it starts from


cdef class ShoeFitter:
    cdef Shoe shoes[2]          # [LEFT or RIGHT]
    cdef float length
    cdef bint length_is_given   # else the toes, if the feed has them, say where the tip is
    cdef float stance_width     # between the ankles, across the direction of walking
    cdef int samples[2]         # of each flat foot so far, up to the length of the average

    cdef void observe(self, const Forecast* forecast, const Body* body) noexcept nogil
    cdef void fit(self, const Swing* swing, const Body* body) noexcept nogil


cdef bint moves_toes_first(const Swing* swing) noexcept nogil
# The two edges stand for a shoe that moves toes first. One that turns on the spot or moves aside or
# back is replaced by the box that holds it at every yaw.
cdef Shoe shoe_for(const Swing* swing, const Shoe* shoe) noexcept nogil
cdef void trace(const Swing* swing, const Shoe* shoe, Tracks* out) noexcept nogil
