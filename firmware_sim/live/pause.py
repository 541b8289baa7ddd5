"""The demo's first wearer, who steps slowly up to a box and stands before it."""

from dataclasses import replace
from typing import Any

import numpy as np

from firmware_sim.live.course import Obstacle, Placement
from firmware_sim.scene import Box
from firmware_sim.walks.stepped import Gait, stepped_walk
from tripcore import Walk
from tripcore.series import POINTS, ROTATIONS, arrays_of

GAIT = Gait(swing=1.0, pauses=(0.3, 0.5), noise=0)
STEPS = 5
STANDING = 3.5  # s
CHANGEOVER = 1.0  # s without a feed, before the next wearer
BOX = Box(0.45, 0, 0.2, 0.6, 0.15)  # from the leading ankle


def after_a_pause(walk: Walk) -> tuple[Walk, Obstacle]:
    """That wearer and then `walk`, which has every field and runs at 60 Hz; and the box."""
    stepped = stepped_walk(GAIT, STEPS, rests={0: 1.0, STEPS: STANDING})
    first, last = stepped.walk, stepped.steps[-1]
    gap = round(60 * CHANGEOVER)
    names = (*POINTS, *ROTATIONS, "belt_velocity")
    fields: dict[str, Any] = {}
    for name, values in arrays_of(walk, names).items():
        between = np.full((gap, values.shape[1]), 0 if name == "belt_velocity" else np.nan)
        fields[name] = np.concatenate([getattr(first, name), between, values])
    t = np.arange(len(first.t) + gap + len(walk.t)) / 60
    leaves = float(first.t[-1])
    box = replace(BOX, x=last.end[0] + BOX.x, vanishes_at=leaves + CHANGEOVER / 2)
    placement = Placement("before a pause", BOX.height, assisted=False)
    obstacle = Obstacle(placement, box, leaves, leaves - last.lifts, standing_from=last.lands)
    return replace(walk, t=t, **fields), obstacle
