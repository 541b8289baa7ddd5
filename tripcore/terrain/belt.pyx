"""The rectangle of a treadmill's belt."""

from libc.math cimport INFINITY, fabsf

from tripcore.codes cimport BELT_MISMATCH, UNSEEN_GROUND
from tripcore.gait.forecast cimport Swing
from tripcore.terrain.columns cimport ASSUMED_FLOOR, CELLS_PER_METRE, UNSEEN
from tripcore.terrain.grid cimport Cells
from tripcore.terrain.survey cimport Run
from tripcore.terrain.viewpoint cimport Belt, Viewpoint, on_belt

import numpy as np

from tripcore.errors import InputError

cdef float MARGIN = 0.05        # m
cdef double OFF_THE_BELT = 0.2  # m from the rectangle to the middle between the ankles
cdef double TOE_AHEAD = 0.19    # m from the ankle
cdef double EMERGING = 6        # s of belt, which outlasts two of the slowest steps


cdef class Treadmill:
    def __init__(self, rectangle):
        self.present = rectangle is not None
        self.low[:] = [-INFINITY, -INFINITY]
        self.high[:] = [INFINITY, INFINITY]
        if not self.present:
            return
        try:
            corners = np.asarray(rectangle, dtype=float).reshape(2, 2)
        except (TypeError, ValueError):
            corners = np.full((2, 2), np.nan)
        if not (np.isfinite(corners).all() and (corners[1] - corners[0] >= 0.2).all()):
            raise InputError(
                "belt_rectangle must be (x0, y0, x1, y1) in metres, with x1 and y1 at least 0.2 "
                f"more than x0 and y0, not {rectangle!r}")
        self.low[:] = corners[0]
        self.high[:] = corners[1]

    cdef Belt mapped_part(self, const double* camera_in_ground,
                          const double* travel) noexcept nogil:
        cdef Belt belt
        cdef int k
        for k in range(2):
            belt.low[k] = self.low[k] + travel[k] - camera_in_ground[k] + MARGIN
            belt.high[k] = self.high[k] + travel[k] - camera_in_ground[k] - MARGIN
        return belt

    cdef uint32_t check_feet(self, const Body* feed) noexcept nogil:
        return BELT_MISMATCH * (not self.holds((feed.ankle[0][0] + feed.ankle[1][0]) / 2,
                                               (feed.ankle[0][1] + feed.ankle[1][1]) / 2,
                                               OFF_THE_BELT))

    cdef uint32_t overstep(self, const Forecast* forecast, const double* travel,
                           const double* velocity) noexcept nogil:
        cdef const Swing* swing
        cdef double toe[2]
        cdef int index, axis
        for index in range(forecast.count if self.present else 0):
            swing = &forecast.swings[index]
            if swing.landing_in > 0:
                for axis in range(2):
                    toe[axis] = (swing.landing[axis] + TOE_AHEAD * swing.direction[axis]
                                 - travel[axis] + velocity[axis] * swing.landing_in)
                return UNSEEN_GROUND * (not self.holds(toe[0], toe[1], 0))
        return 0

    cdef bint holds(self, double x, double y, double margin) noexcept nogil:
        return (self.low[0] - margin <= x <= self.high[0] + margin
                and self.low[1] - margin <= y <= self.high[1] + margin)

    cdef void assume_flat(self, Cells* cells, const Run* run, const Viewpoint* view,
                          double speed) noexcept nogil:
        # The belt comes from the end that the wearer faces.
        cdef int along = fabsf(view.heading[1]) > fabsf(view.heading[0]), k
        cdef Belt lane = view.belt
        cdef float y
        lane.low[1 - along] -= MARGIN
        lane.high[1 - along] += MARGIN
        if view.heading[along] > 0:
            lane.high[along] += EMERGING * speed
        else:
            lane.low[along] -= EMERGING * speed
        for k in range(run.count):
            y = run.y + k * <float>(1.0 / CELLS_PER_METRE)
            if cells.state[run.index + k] in (UNSEEN, ASSUMED_FLOOR):
                cells.state[run.index + k] = ASSUMED_FLOOR * (on_belt(&lane, run.x, y)
                                                              & ~on_belt(&view.belt, run.x, y))
