"""The faults that only a walk's motion reveals."""

import numpy as np
from numpy.typing import NDArray

from bridge.labfiles.faults import Fault
from bridge.labfiles.motion import belt_travel
from tripcore import Controller, Reason, Walk
from tripcore.series import interpolated, part_of, seen

BLOCK = 20_000  # samples whose verdicts are held at a time
OF_THE_FEED = Reason.FEED_FROZEN | Reason.FEED_IMPLAUSIBLE | Reason.FEED_UNITS | Reason.FEED_AXES
PERIOD = 0.25  # s between the points of the body's path, so that noise adds little to its length
REACH = 1.0  # m of that path on either side of a sample, which outlasts the crossover of a turn
LEAST_ADVANCE = 0.4  # m from end to end of it; less is swaying, or turning on the spot
CROSSED = 0.03  # m by which the left ankle keeps to the right of the other


def motion_faults(walk: Walk) -> list[Fault]:
    reasons = _feed_reasons(walk)
    shares = {reason: float(np.mean(reasons & reason.value != 0)) for reason in OF_THE_FEED}
    shares[Reason.FEET_SWAPPED] = _swapped_share(walk)
    return [Fault(reason.in_words()[0], share) for reason, share in shares.items() if share]


def _feed_reasons(walk: Walk) -> NDArray[np.uint32]:
    """What the controller would say of each sample, if the walk were a live feed."""
    controller = Controller(predictor="remote")  # the feed's faults need no prediction
    parts = (part_of(walk, slice(first, first + BLOCK)) for first in range(0, len(walk.t), BLOCK))
    return np.concatenate([controller.run(p)["assessment"]["reasons"].copy() for p in parts])


def _swapped_share(walk: Walk) -> float:
    """Unlike the live check this may look ahead, so it needs no run-up."""
    apart = (walk.left_ankle - walk.right_ankle)[:, :2]
    body = walk.right_ankle[:, :2] + apart / 2 + belt_travel(walk)
    known = np.flatnonzero(seen(body))
    at = known[np.unique((walk.t[known] - walk.t[0]) // PERIOD, return_index=True)[1]]
    if len(at) < 2:
        return 0.0
    moves, spans = np.diff(body[at], axis=0), (apart[at[1:]] + apart[at[:-1]]) / 2
    path = np.cumsum([0, *np.hypot(*moves.T)])
    leftward = np.cumsum([0, *(moves[:, 0] * spans[:, 1] - moves[:, 1] * spans[:, 0])])
    totals, here = np.column_stack([path, leftward, body[at]]), np.interp(walk.t, walk.t[at], path)
    ahead, behind = (interpolated(here + reach, path, totals) for reach in (REACH, -REACH))
    length, area, *advance = (ahead - behind).T
    return float(np.mean((np.hypot(*advance) > LEAST_ADVANCE) & (area < -CROSSED * length)))
