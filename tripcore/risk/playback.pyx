"""Runs the monitor by itself, on a forecast and a map given as arrays."""

from libc.stdint cimport int16_t, uint8_t, uint32_t

from tripcore.body cimport Body
from tripcore.gait.forecast cimport Alternatives, Forecast
from tripcore.risk.assessment cimport Assessment
from tripcore.risk.finding cimport Finding
from tripcore.risk.monitor cimport Monitor
from tripcore.terrain.columns cimport (
    FLOOR, MAP_SIDE, RAISED, SUNKEN, UNSEEN, Columns, column_index,
)

import numpy as np

from tripcore.errors import InputError
from tripcore.gait.bodies import BODY
from tripcore.gait.playback import FORECAST


cdef class Situation:
    """`forecast` is one row of FORECAST. `tops` is the square map in metres, from cell `first` on
    in x and y: 0 is floor and NaN is unseen.
    """

    cdef Forecast forecast
    cdef Alternatives none
    cdef Body body
    cdef Columns columns
    cdef uint8_t state[MAP_SIDE * MAP_SIDE]
    cdef int16_t top_mm[MAP_SIDE * MAP_SIDE]
    cdef uint8_t spread_mm[MAP_SIDE * MAP_SIDE]
    cdef uint32_t solid[MAP_SIDE * MAP_SIDE]
    cdef float heights[MAP_SIDE * MAP_SIDE]

    def __init__(self, forecast, const double[:, :] tops not None, first, body=None,
                 float position_spread=0.015):
        cdef int i, j, index
        cdef double top
        if tops.shape[0] != MAP_SIDE or tops.shape[1] != MAP_SIDE:
            raise InputError(f"tops must be {<int>MAP_SIDE} cells square")
        self.columns.first = first
        self.columns.state, self.columns.top_mm = self.state, self.top_mm
        self.columns.spread_mm, self.columns.position_spread = self.spread_mm, position_spread
        self.columns.occupancy, self.columns.mean_height = self.solid, self.heights
        for i in range(MAP_SIDE):
            for j in range(MAP_SIDE):
                index = column_index(self.columns.first[0] + i, self.columns.first[1] + j)
                top, self.solid[index] = tops[i, j], 1
                self.state[index] = (
                    RAISED if top > 0 else SUNKEN if top < 0 else FLOOR if top == 0 else UNSEEN)
                self.top_mm[index] = round(1000 * top) if self.state[index] >= RAISED else 0
                self.heights[index] = 0.001 * self.top_mm[index]
        self.predict(forecast, body)

    def predict(self, forecast, body=None):
        """Replace the forecast and the body (a row of BODY), and keep the map."""
        row = np.asarray(forecast, FORECAST).reshape(())
        if not (0 <= row["count"] <= 3 and np.isin(row["swings"]["foot"], (0, 1)).all()):
            raise InputError("a forecast has up to three swings, each of foot 0 or 1")
        cdef bytes raw = row.tobytes()
        self.forecast = (<const Forecast*><const char*>raw)[0]
        raw = (np.zeros((), BODY) if body is None else np.asarray(body, BODY).reshape(())).tobytes()
        self.body = (<const Body*><const char*>raw)[0]

    def assess(self, Monitor monitor not None, double now, uint32_t reasons=0, int ticks=1):
        """The Assessment, as a dictionary, after `ticks` ticks at 60 Hz that start at `now`."""
        cdef Assessment assessment
        cdef int tick
        for tick in range(max(ticks, 1)):
            monitor.assess(now + tick / 60.0, reasons | self.forecast.reasons, &self.forecast,
                           &self.none, &self.body, &self.columns, &assessment)
        return assessment

    def sweep(self, Monitor monitor not None, int repeats=1):
        """The Finding for the first swing, as a dictionary."""
        cdef Finding finding
        for _ in range(max(repeats, 1)):
            monitor.sweep.check(&self.forecast.swings[0], &monitor.footholds.each[0],
                                &monitor.fitter.shoes[self.forecast.swings[0].foot], &self.columns,
                                &finding)
        return finding
