# Turns a forecast, which footholds.pxd has bent to the ground, and the map into an assessment:
# each swing is checked (sweep.pxd, or landing_column.pxd for the `paper` checker and for swings
# with no path), and the findings set the level (levels.pxd). While there is a warning, the steps
# are planned anew (advisor.pxd).
from libc.stdint cimport uint32_t

from tripcore.body cimport Body
from tripcore.gait.forecast cimport Alternatives, Forecast
from tripcore.risk.advisor cimport Advisor
from tripcore.risk.assessment cimport Assessment
from tripcore.risk.footholds cimport Footholds
from tripcore.risk.levels cimport Levels
from tripcore.risk.shoe cimport ShoeFitter
from tripcore.risk.sweep cimport Sweep
from tripcore.terrain.columns cimport Columns


cdef class Monitor:
    cdef bint paper
    cdef ShoeFitter fitter
    cdef Footholds footholds    # of the swings that are to be assessed
    cdef Sweep sweep
    cdef Levels levels
    cdef Advisor advisor

    # `reasons` holds every fault raised so far, the forecast's included. Fills all of `out`.
    cdef void assess(self, double now, uint32_t reasons, const Forecast* forecast,
                     const Alternatives* others, const Body* ground, const Columns* columns,
                     Assessment* out) noexcept nogil
    # The question has changed, so the next assessment holds on to no earlier answer. Advice that a
    # swing is following stays.
    cdef void reconsider(self) noexcept nogil
    # The feed broke off: forget warnings and advice.
    cdef void restart(self) noexcept nogil
