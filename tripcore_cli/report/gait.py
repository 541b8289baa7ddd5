"""Strides and landing errors, from the recorded feet with hindsight. Metres and seconds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from firmware_sim.landings import LEADS, mean_of, score, true_landings
from tripcore import Reason, Walk
from tripcore.walk import Floats
from tripcore_cli.drawing import SIDES
from tripcore_cli.report.timeline import Timeline

LONGEST_STRIDE = 2.5  # s, of steady walking
LONGEST_GAP = 0.2  # s without a good sample; a step may have been missed in a longer one
_BAD_SAMPLE = Reason(2 * Reason.FEED_UNITS - 1)  # stale, frozen, implausible or not metres


def _any_between(times: Floats, moments: Floats) -> NDArray[np.bool_]:
    """For each two successive times, whether one of the sorted moments lies between them."""
    return np.diff(np.searchsorted(moments, times)) > 0


def _stride_figures(metres: Floats, seconds: Floats) -> dict[str, float]:
    return {
        "count": len(seconds),
        "length": metres.mean(),
        "length_sd": metres.std(),
        "duration": seconds.mean(),
        "duration_sd": seconds.std(),
        "speed": metres.sum() / seconds.sum(),
        "steps_per_minute": 120 / seconds.mean(),
    }


def gait_figures(timeline: Timeline) -> dict[str, Any]:
    """Landings are found by code that the predictor does not share, but on the belt that it gave.

    One speed for the whole recording would be wrong wherever a belt starts, stops or is left.
    """
    figures: dict[str, Any] = {"steps": 0, "strides": {}, "slow_strides": {}, "landings": []}
    taken = np.nan_to_num(timeline.taken, nan=-np.inf)
    rows = np.flatnonzero(np.append(False, taken[1:] > np.maximum.accumulate(taken)[:-1]))
    t, verdicts, ankles = taken[rows], timeline.verdicts[rows], timeline.ankles[rows]
    reasons = verdicts["assessment"]["reasons"]
    ankles[reasons & _BAD_SAMPLE != 0] = np.nan
    good = t[np.isfinite(ankles).all(axis=(1, 2))]
    if len(good) < 120:
        return figures
    breaks, pauses = good[:-1][np.diff(good) > LONGEST_GAP], t[reasons & Reason.STANDING != 0]
    ankles[np.isin(t, breaks)] = np.nan  # so that no swing is found across one
    walk = Walk(t, ankles[:, 0], ankles[:, 1], belt_velocity=verdicts["belt_velocity"])
    landings = true_landings(walk)
    figures["steps"] = len(landings)
    for foot, side in enumerate(SIDES):
        own = landings[landings["foot"] == foot]
        seconds, metres = np.diff(own["time"]), np.hypot(*np.diff(own["spot"][:, :2], axis=0).T)
        whole = ~_any_between(own["time"], breaks)
        slow = _any_between(own["time"], pauses) | (seconds >= LONGEST_STRIDE)
        for name, chosen in (("strides", whole & ~slow), ("slow_strides", whole & slow)):
            if chosen.any():
                figures[name][side] = _stride_figures(metres[chosen], seconds[chosen])
    for lead in LEADS:
        scores = score(walk, verdicts, lead, landings)
        if count := int(np.isfinite(scores["error"]).sum()):
            means = {name: mean_of(scores[name]) for name in ("error", "inside", "time_error")}
            figures["landings"].append({"lead": lead, "count": count, **means})
    return figures
