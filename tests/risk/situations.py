"""Hand-made forecasts and maps: a regular walk along a straight line."""

import numpy as np

from tripcore.gait.playback import FORECAST
from tripcore.risk.monitor import Monitor
from tripcore.risk.playback import Situation

STEP, LANE, PERIOD, DURATION = 0.6, 0.09, 0.6, 0.55  # m, m, s, s
FIRST = (-80, -128)
PHASE = np.linspace(0, 1, 32)
PROGRESS = PHASE - np.sin(2 * np.pi * PHASE) / (2 * np.pi)
ARCH = np.sin(np.pi * PHASE).clip(0)


def axes(heading):
    return np.array([[np.cos(heading), np.sin(heading)], [-np.sin(heading), np.cos(heading)]])


def walking(t=0.0, heading=0.0, count=3, lift=0.0, spread=0.015):
    """At t = 0 the left foot lifts from (0, LANE), with the right one planted a step ahead."""
    forecast = np.zeros((), FORECAST)
    forecast["time"], forecast["count"] = t, count
    first = int(np.floor((t - DURATION) / PERIOD)) + 1
    for number, swing in enumerate(forecast["swings"], first):
        start_in = number * PERIOD - t
        swing["foot"], swing["under_way"] = number % 2, start_in <= 0
        swing["weight"] = 1
        swing["first_ahead"] = np.sum(start_in + DURATION * PHASE < 0)
        swing["start_in"], swing["end_in"] = start_in, start_in + DURATION
        swing["landing_in"] = start_in + 0.85 * DURATION
        swing["direction"] = axes(heading)[0]
        origin = np.array([number * STEP, LANE * (1 - 2 * (number % 2))])
        swing["origin"] = [*origin @ axes(heading), 0.08]
        swing["landing"] = [*np.add(origin, [2 * STEP, 0]) @ axes(heading), 0.08]
        swing["path"] = [2 * STEP * PROGRESS, 0 * PHASE, (0.015 + lift) * ARCH]
        swing["spread"] = [spread * PROGRESS, spread * PROGRESS, 0.003 * ARCH]
        swing["response"] = [PROGRESS, PROGRESS, ARCH]
    return forecast


def floor(*boxes, heading=0.0):
    """Each box is (from x, to x, from y, to y, top) along the heading; a NaN top is unseen."""
    cells = np.moveaxis(np.indices((256, 256)), 0, -1) + FIRST
    x, y = np.moveaxis((cells + 0.5) * 0.02 @ axes(heading).T, -1, 0)
    tops = np.zeros((256, 256))
    for x0, x1, y0, y1, top in boxes:
        tops[(x0 < x) & (x < x1) & (y0 < y) & (y < y1)] = top
    return tops


def situation(*boxes, heading=0.0, **walk):
    return Situation(walking(heading=heading, **walk), floor(*boxes, heading=heading), FIRST)


def assessed(*boxes, reasons=0, ticks=1, settings=None, **walk):
    return situation(*boxes, **walk).assess(Monitor(**settings or {}), 0, reasons, ticks)


def walked(*boxes, start=-1.0, end=2.0, settings=None):
    """The times and assessments of a walker who ignores the advice."""
    scene, monitor = situation(*boxes), Monitor(**settings or {})
    times = np.arange(round(start * 60), round(end * 60)) / 60
    assessments = []
    for t in times:
        scene.predict(walking(t))
        assessments.append(scene.assess(monitor, t))
    return times, assessments


def advice_of(assessment):
    return np.array([[a["length"], a["width"], a["clearance"]] for a in assessment["advice"]])
