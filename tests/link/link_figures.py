"""How far off the landings are that a receiver holds, over a faulty link."""

import numpy as np

from bridge.labfiles.motion import belt_travel
from bridge.wire.layouts import Valid
from firmware_sim.landings import LEADS, score, true_landings
from tripcore import Reason
from tripcore.controller.layout import VERDICT
from tripcore.series import interpolated

LINK_FAULTS = Reason(Reason.BELT_MISMATCH - 1) | Reason.NO_PREDICTION


def held_at_each_sample(walk, answers):
    """The newest verdict at each of the walk's times, so that delay counts against it."""
    times = [time for time, _ in answers]
    return [answers[i - 1][1] for i in np.searchsorted(times, walk.t + 1e-6).clip(1)]


def landing_errors(walk, answers):
    """Metres, a row for each lead, from the third swing on. NaN where nothing was predicted."""
    held = held_at_each_sample(walk, answers)
    travel, then = belt_travel(walk), np.array([v.time for v in held]).clip(walk.t[0], walk.t[-1])
    belt_since = np.pad(travel - interpolated(then, walk.t, travel), ((0, 0), (0, 1)))
    rows = np.zeros(len(held), VERDICT)
    feet = rows["feet"]
    feet["predicted"] = [[int(v.valid) & bit for bit in (Valid.LEFT, Valid.RIGHT)] for v in held]
    feet["landing"] = [[v.left_landing, v.right_landing] for v in held] - belt_since[:, None]
    feet["landing_cov"] = np.eye(3)
    landings = true_landings(walk)[2:]
    return np.array([score(walk, rows, lead, landings)["error"] for lead in LEADS])


def link_faults(answers):
    """For each verdict after the first second, whether the feed made it `unknown`."""
    return [bool(int(verdict.reasons) & LINK_FAULTS) for _, verdict in answers[60:]]
