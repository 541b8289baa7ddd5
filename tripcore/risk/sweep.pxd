# The default check: how likely the whole shoe is to meet a hazard in one predicted swing.
#
# The sole's two edges are traced through the swing, which gives for each 2 cm slice of the way
# the lane that the shoe takes and the least height at which it passes. The path's sideways error
# is one unknown for the whole swing, tried at OFFSETS values. At each, the likeliest contact with
# any column counts: more or higher columns can only raise the risk. A drop counts when a third of
# the landed sole is over it, tried at as many landing spots. Heights count from the level that the
# swing starts on, and the levels that it starts and lands on are no obstacles. The shoe passes
# under an overhang, which counts where the leg comes.
from libc.stdint cimport uint32_t

from tripcore.gait.forecast cimport Swing
from tripcore.risk.finding cimport Finding
from tripcore.risk.footholds cimport Foothold
from tripcore.risk.shoe cimport Shoe, Tracks
from tripcore.risk.strip cimport Cells, Strip
from tripcore.terrain.columns cimport Columns

cdef enum:
    SLICES = 160                # of 2 cm: the longest stride and its margins
    OFFSETS = 64

cdef struct Slice:              # how the shoe passes one slice of the way; metres
    float across[2]             # [TOE or HEEL]: the middle of each edge of the sole
    float height[2]
    float point[2]              # where in the path it gets there, as a fractional index


cdef class Sweep:
    cdef Strip strip
    cdef Tracks tracks
    cdef Slice slices[SLICES]
    cdef Cells found
    cdef Foothold hold
    cdef float support          # a lower column does not bear the landed sole

    cdef void check(self, const Swing* swing, const Foothold* hold, const Shoe* worn,
                    const Columns* columns, Finding* out) noexcept nogil
    cdef uint32_t survey_way(self, const Swing* swing, const Shoe* shoe, const Columns* columns,
                             int first) noexcept nogil
    cdef void lay_strip(self, const Swing* swing, const Shoe* shoe, float blur) noexcept nogil
    cdef void keep_hazards(self) noexcept nogil
    cdef void slice_way(self, int first, int begin, int end) noexcept nogil
