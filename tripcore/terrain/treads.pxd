# The level stretches of ground along a lane, read from the map: floor, kerbs, treads and landings.
#
# The lane's height is taken every 2 cm, as the median of five columns across it. Heights that
# agree are one tread, and those that lie between two treads place the edge within a column.
from tripcore.terrain.columns cimport Columns

cdef enum:
    MAX_TREADS = 16

cdef struct Lane:               # m
    double origin[2]            # ground frame
    float direction[2]          # unit vector of `along`
    float along[2]              # from, to
    float left                  # of its middle
    float half_width

cdef struct Tread:              # m
    float start, end            # along the lane: its edges, or else where the view of it ends
    float height                # above the floor
    float seen                  # of its length; 0 for a drop whose bottom is hidden

cdef struct Treads:
    int count
    Tread each[MAX_TREADS]


cdef void find_treads(const Columns* columns, const Lane* lane, Treads* out) noexcept nogil


cdef inline int tread_at(const Treads* treads, float along) noexcept nogil:
    """The last that starts before there, or -1."""
    cdef int index = treads.count - 1
    while index >= 0 and treads.each[index].start > along:
        index -= 1
    return index


cdef inline float rise_onto(const Treads* treads, int index) noexcept nogil:
    """0 where there is no such edge."""
    return treads.each[index].height - treads.each[index - 1].height if (
        0 < index < treads.count) else 0


cdef inline bint is_stair(const Treads* treads, int index) noexcept nogil:
    """It is about a foot long, and lies between two edges that lead the same way."""
    cdef float first = rise_onto(treads, index), second = rise_onto(treads, index + 1)
    return (first * second > 0 and 0.055 < min(abs(first), abs(second))
            and max(abs(first), abs(second)) < 0.27
            and 0.19 < treads.each[index].end - treads.each[index].start < 0.45)


cdef inline bint holds_a_foot(const Treads* treads, int index) noexcept nogil:
    """A stair, or longer than the things that are stepped over."""
    return is_stair(treads, index) or treads.each[index].end - treads.each[index].start > 0.35
