# Looks for the smallest change to the course's steps that keeps the shoe clear of every block.
#
# A step that is longer, or further to one side, moves all later footprints with it. Each swing is
# bent between its footprints by the ProMP's response, and gets the least clearance that passes.
# The cost is the squared changes, each over its limit, plus a steep price for a thin margin. Each
# call tries a bounded number of variations of the best plan so far, so the plan improves from tick
# to tick. The variations come from a fixed sequence: a replay gives the same advice.
from libc.stdint cimport uint32_t

from tripcore.risk.blocks cimport Blocks
from tripcore.risk.course cimport STEPS, Course
from tripcore.risk.shoe cimport Shoe
from tripcore.terrain.columns cimport Columns

cdef struct Move:               # one step of a plan
    float change[3]             # m, on ALONG, ACROSS and UP
    float shift[2]              # m, of its footprint: the sum of the changes so far
    float margin                # standard deviations by which the shoe then passes

cdef struct Plan:
    Move moves[STEPS]
    float cost


cdef class Planner:
    cdef float limits[3]
    cdef Course course
    cdef Blocks blocks
    cdef Plan best
    cdef float side             # 1 or -1 once advice has gone left or right; else 0
    cdef bint first_is_held     # the first step's change is advice already given
    cdef float spread[2]        # m, of the shoe against the map, along and across
    cdef float half_width
    cdef int work               # left in this call
    cdef uint32_t random

    cdef void improve(self, const Columns* columns, const Shoe* shoe, int work) noexcept nogil
    # The first step has landed.
    cdef void advance(self) noexcept nogil
    cdef void restart(self) noexcept nogil

    cdef void vary(self, Plan* plan) noexcept nogil
    cdef void straddle(self, Plan* plan) noexcept nogil
    cdef void confine(self, Plan* plan) noexcept nogil
    cdef void price(self, Plan* plan, const Columns* columns, float ceiling) noexcept nogil
    cdef float draw(self) noexcept nogil
