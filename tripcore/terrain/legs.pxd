# Takes the wearer out of a frame's samples. Feet, shanks and thighs are capsules, fat enough for
# a knee that the feed does not give and for some 40 ms of error in a swinging foot's timing.
# A foot that rests gets a close one, so that a steep camera sees up to the toes. Only samples
# inside them, their neighbours and their stereo shadows go: floor seen past a leg is kept.
from tripcore.body cimport Body
from tripcore.terrain.samples cimport MAX_COLUMNS, MAX_SAMPLES, Samples
from tripcore.terrain.viewpoint cimport Viewpoint

cdef class LegMask:
    cdef int hits[MAX_SAMPLES + 2 * MAX_COLUMNS + 2]    # scratch, with a margin at each end
    cdef float shoe_tip[2]      # m ahead of each ankle
    cdef float slack[2]         # 1 for a foot that moves, fading to 0 as it rests
    cdef Body previous

    cdef void apply(self, Samples samples, const Viewpoint* view, const Body* wearer) noexcept nogil


cdef inline double lowest_ankle(const Body* wearer) noexcept nogil:
    return min(wearer.ankle[0][2], wearer.ankle[1][2])


cdef inline double usual_ankle_height() noexcept nogil:
    return 0.08
