"""Puts obstacles in, near or beside a walk's path. Ground frame, metres, seconds."""

import math
from dataclasses import dataclass, replace

import numpy as np

from firmware_sim.contact import SHOE_WIDTH, Truth
from firmware_sim.scene import Box
from tripcore.series import filled

Range = tuple[float, float]
HEADING_TIME = 0.7  # s either side, over which the direction of walking is taken


@dataclass(frozen=True)
class Kind:
    length: Range  # along the path
    width: Range
    height: Range
    turn: float  # radians either way


KINDS = {
    "box": Kind((0.05, 0.30), (0.05, 0.30), (0.02, 0.30), math.pi / 4),
    "threshold": Kind((0.05, 0.15), (0.8, 1.0), (0.02, 0.05), 0.2),
    "cable": Kind((0.02, 0.04), (0.8, 1.5), (0.02, 0.04), 0.5),
    "kerb": Kind((0.10, 0.20), (0.8, 1.5), (0.06, 0.15), 0.2),
    "hole": Kind((0.15, 0.30), (0.15, 0.60), (-0.30, -0.02), 0.3),
}


def in_path(truth: Truth, t: float, foot: int, shape: Box, left: float = 0.0) -> Box:
    """`shape` where that shoe is at `t`, or `left` of it. Its yaw counts from the heading."""
    heading = _heading(truth, t)
    shoe = truth.shoes[foot]
    seen = np.isfinite(shoe.centre[:, 0])
    x, y, _ = shoe.centre[seen][min(shoe.t[seen].searchsorted(t), seen.sum() - 1)].tolist()
    x, y = x - left * math.sin(heading), y + left * math.cos(heading)
    return replace(shape, x=x, y=y, yaw=shape.yaw + heading)


def beside_path(truth: Truth, t: float, foot: int, shape: Box, gap: float) -> Box:
    """`shape` on that foot's outer side, about `gap` from the shoe."""
    return in_path(truth, t, foot, shape, (1 - 2 * foot) * (half_across(shape) + gap))


def half_across(shape: Box) -> float:
    """How far to the side of a shoe's middle the shape's middle is when the two just touch."""
    cos, sin = abs(math.cos(shape.yaw)), abs(math.sin(shape.yaw))
    return (shape.width * cos + shape.length * sin + SHOE_WIDTH) / 2


def swinging_at(truth: Truth, t: float) -> tuple[float, int]:
    """The first mid-swing from `t` on (or else the last of all), and its foot."""
    times = truth.walk.t
    middles = sorted(
        (float(times[stride.start] + times[stride.end]) / 2, foot)
        for foot, shoe in enumerate(truth.shoes)
        for stride in shoe.strides
    )
    return next((middle for middle in middles if middle[0] >= t), middles[-1])


def somewhere_in_stride(truth: Truth, t: float, foot: int, share: float) -> float:
    """When that foot has gone `share` of the way of the stride that starts nearest to `t`."""
    times, ankle = truth.walk.t, (truth.walk.left_ankle, truth.walk.right_ankle)[foot]
    stride = min(truth.shoes[foot].strides, key=lambda stride: abs(times[stride.start] - t))
    rows = slice(stride.start, stride.end + 1)
    way = np.maximum.accumulate(np.linalg.norm(ankle[rows, :2] - ankle[stride.start, :2], axis=1))
    return float(np.interp(share * way[-1], way, times[rows]))


def random_shape(kind: str, random: np.random.Generator) -> Box:
    sizes = KINDS[kind]
    length, width, height = (random.uniform(*r) for r in (sizes.length, sizes.width, sizes.height))
    return Box(0, 0, length, width, height, random.uniform(-sizes.turn, sizes.turn))


def _heading(truth: Truth, t: float) -> float:
    walk = truth.walk
    middle = filled(walk.t, walk.left_ankle + walk.right_ankle)
    x, y = (np.interp([t - HEADING_TIME, t + HEADING_TIME], walk.t, middle[:, i]) for i in (0, 1))
    return math.atan2(y[1] - y[0], x[1] - x[0])
