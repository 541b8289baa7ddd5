"""The demo's obstacle course, laid along a walk from its own footfalls."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from firmware_sim.scene import Box
from firmware_sim.strides import strides
from tripcore import Walk
from tripcore.walk import Floats

SPACING = 4.5  # s between boxes, and before the first
APPROACH, DEPARTURE = 3.0, 1.4  # s before and after a box that count as meeting it
LENGTH, WIDTH = 0.10, 0.12  # m


@dataclass(frozen=True)
class Placement:
    name: str
    in_the_way: bool
    assisted: bool  # whether the exoskeleton follows the advice
    share: float  # of the way from the ankle's lift-off to its landing
    further: float  # m ahead of that
    outward: float  # m to the foot's own side
    height: float


PLACEMENTS = (
    Placement("in the swing", True, False, 0.6, 0.0, 0.0, 0.10),
    Placement("beside the path", False, True, 0.6, 0.0, 0.40, 0.10),
    Placement("in the swing", True, True, 0.6, 0.0, 0.0, 0.08),
    Placement("at the landing", True, True, 1.0, 0.22, 0.0, 0.08),
)


@dataclass(frozen=True)
class Obstacle:
    placement: Placement
    box: Box  # in the ground frame
    time: float  # s on the walk's clock, when the foot gets there

    def is_near(self, t: float) -> bool:
        return self.time - APPROACH <= t < self.time + DEPARTURE


def lay_course(walk: Walk) -> list[Obstacle]:
    """`walk` is in the ground frame. A walk too short for any box gets none."""
    swings = sorted(
        (stride.start, stride.end, side)
        for side, ankle in ((1, walk.left_ankle), (-1, walk.right_ankle))
        for stride in strides(walk.t, ankle)
    )
    placements = itertools.cycle(PLACEMENTS)
    course: list[Obstacle] = []
    for start, end, side in swings:
        path = (walk.left_ankle if side > 0 else walk.right_ankle)[start : end + 1, :2]
        t = float(walk.t[(start + end) // 2])
        earliest = (course[-1].time if course else walk.t[0]) + SPACING
        if earliest <= t <= walk.t[-1] - DEPARTURE and np.isfinite(path).all():
            course.append(_place(next(placements), path[0], path[-1], side, t))
    return course


def _place(placement: Placement, start: Floats, end: Floats, side: int, t: float) -> Obstacle:
    ahead = (end - start) / math.dist(start, end)
    left = np.array([-ahead[1], ahead[0]])
    x, y = (
        start
        + placement.share * (end - start)
        + placement.further * ahead
        + placement.outward * side * left
    ).tolist()
    # It stands only while it is near, since a walk may turn and come back.
    box = Box(x, y, LENGTH, WIDTH, placement.height, math.atan2(ahead[1], ahead[0]), t - 6, t + 3)
    return Obstacle(placement, box, t)
