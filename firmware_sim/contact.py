"""The truth: where the real shoe met an obstacle. It shares no code with the controller.

The shoe is a box 10 cm wide and 8 cm high, from the heel marker to 3 cm past the toe marker. Its
sole rests on the floor in mid-stance and never goes below it. A hole is met when a third of the
planted sole is over it. Boxes are in the ground frame: the room's plus the belt's travel.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from firmware_sim.scene import Box
from firmware_sim.strides import SWING_SPEED, Stride, strides
from firmware_sim.walks import in_ground_frame, with_full_body
from tripcore import Walk
from tripcore.series import interpolated
from tripcore.walk import Floats

SHOE_WIDTH, SHOE_HEIGHT, TIP_PAST_TOE = 0.10, 0.08, 0.03  # m
TIME_STEP = 1 / 240  # s
FAR = 1.0  # m; a wider gap is given as this
SIDES = ("left", "right")

# Points as shares of the shoe's length, width and height, about 1 cm apart.
_GRID = np.array(list(itertools.product(*(np.linspace(0, 1, n) for n in (27, 11, 9)))))
_EDGES = _GRID[np.isin(_GRID, (0, 1)).sum(axis=1) >= 2]
_SOLE = np.array(list(itertools.product((np.arange(24) + 0.5) / 24, np.arange(0.05, 1, 0.1), [0])))
_CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)))


@dataclass(frozen=True)
class Passage:
    """How a walk went by one box."""

    contact: bool
    time: float  # s: of the first contact, or else of the nearest approach
    foot: int  # 0 left, 1 right
    gap: float  # m between shoe and box; for a hole, between the planted sole and its rim


class TrueShoe:
    """One shoe along a walk, every TIME_STEP."""

    def __init__(
        self, t: Floats, ankle: Floats, heel: Floats, toe: Floats, made: list[Stride] | None
    ) -> None:
        self.strides = strides(t, ankle) if made is None else made
        speed = np.hypot(*np.gradient(ankle[:, :2], t, axis=0).T)
        planted = speed <= SWING_SPEED
        for stride in self.strides:
            planted[stride.start : stride.landing] = False
            planted[stride.landing : stride.end + 1] = True
        seen = np.isfinite(speed + heel[:, 0] + toe[:, 0])
        still = seen & (speed <= np.percentile(speed[seen], 25))
        heel_height, toe_height = np.median(heel[still, 2]), np.median(toe[still, 2])
        span = np.median(np.linalg.norm((toe - heel)[still, :2], axis=1))

        self.t = np.arange(t[0], t[-1], TIME_STEP)
        self.planted = np.interp(self.t, t, planted) == 1
        heel, toe = interpolated(self.t, t, heel), interpolated(self.t, t, toe)
        x, y, z = (toe - heel).T
        yaw = np.arctan2(y, x)
        pitch = np.arctan2(z, np.hypot(x, y)) - math.atan2(toe_height - heel_height, span)
        left = np.column_stack([-np.sin(yaw), np.cos(yaw), 0 * yaw])
        ahead = np.column_stack([left[:, 1], -left[:, 0], np.tan(pitch)]) * np.cos(pitch)[:, None]
        up = np.cross(ahead, left)
        self.axes = np.stack([ahead, left, up], axis=1)
        self.size = np.array([span + TIP_PAST_TOE, SHOE_WIDTH, SHOE_HEIGHT])
        back = heel - heel_height * up
        tip = toe - toe_height * up + TIP_PAST_TOE * ahead
        self.centre = (back + tip + SHOE_HEIGHT * up) / 2
        lowest = self.centre[:, 2] - np.abs(self.axes[:, :, 2]) @ self.size / 2
        self.centre[:, 2] -= np.minimum(lowest, 0)

    def gaps(self, box: Box) -> tuple[Floats, Floats]:
        """The times that may hold the nearest approach, and the gap at each; -1 is a contact."""
        first, end = self.t.searchsorted([box.appears_at, box.vanishes_at])
        rows = np.arange(first, end)[self.planted[first:end] | (box.height > 0)]
        rough = _outside(_in_box(self.centre[rows], box), _half_size(box))
        rows, rough = rows[np.isfinite(rough)], rough[np.isfinite(rough)]
        radius = float(np.linalg.norm(self.size)) / 2
        rows = rows[rough - radius < rough.min(initial=FAR)]
        if box.height < 0:
            rows = rows[(np.diff(rows, prepend=-2) > 1) | (rows % 8 == 0)]  # it hardly moves
            apart = _outside(_in_box(self._points(rows, _SOLE), box)[..., :2], _half_size(box)[:2])
            return self.t[rows], np.where((apart == 0).mean(axis=1) >= 1 / 3, -1, apart.min(axis=1))
        # Two boxes are nearest at an edge of the one or at a corner of the other.
        edges = _outside(_in_box(self._points(rows, _EDGES), box), _half_size(box)).min(axis=1)
        corners = (_CORNERS * _half_size(box)) @ _axes(box) + _centre(box)
        in_shoe = (corners - self.centre[rows, None]) @ self.axes[rows].transpose(0, 2, 1)
        gap = np.minimum(edges, _outside(in_shoe, self.size / 2).min(axis=1))
        return self.t[rows], np.where(gap == 0, -1, gap)

    def _points(self, rows: NDArray[np.intp], shares: Floats) -> Floats:
        return np.asarray(self.centre[rows, None] + ((shares - 0.5) * self.size) @ self.axes[rows])


class Truth:
    """Both shoes of a walk. Toes and heels that it lacks follow the simulator's pitch curve.

    `made` is each foot's strides as a generator made them, however slow.
    """

    def __init__(self, walk: Walk, made: Sequence[list[Stride] | None] = (None, None)) -> None:
        if any(getattr(walk, f"{side}_{end}") is None for side in SIDES for end in ("heel", "toe")):
            walk = with_full_body(walk)
        self.walk = in_ground_frame(walk)
        self.shoes = []
        for side, swings in zip(SIDES, made, strict=True):
            ankle, heel, toe = (getattr(self.walk, f"{side}_{p}") for p in ("ankle", "heel", "toe"))
            self.shoes.append(TrueShoe(walk.t, ankle, heel, toe, swings))

    def passage(self, box: Box) -> Passage:
        passages = [Passage(False, math.nan, 0, FAR)]
        for foot, shoe in enumerate(self.shoes):
            times, gaps = shoe.gaps(box)
            if len(gaps):
                at = np.argmin(gaps)  # the first of the contacts, if there are any
                gap = float(gaps[at])
                passages.append(Passage(gap < 0, float(times[at]), foot, max(gap, 0)))
        return min(passages, key=lambda each: (not each.contact, each.gap, each.time))


def first_contact(walk: Walk, box: Box) -> Passage | None:
    """For many boxes on one walk, `Truth(walk).passage` is quicker and also gives near misses."""
    passage = Truth(walk).passage(box)
    return passage if passage.contact else None


def distance_on_floor(box: Box, points: Floats) -> Floats:
    """From (N, 2) points to the box's outline; 0 inside it."""
    return _outside((points - [box.x, box.y]) @ _axes(box)[:2, :2].T, _half_size(box)[:2])


def _axes(box: Box) -> Floats:
    cos, sin = math.cos(box.yaw), math.sin(box.yaw)
    flat, up = math.cos(box.pitch), math.sin(box.pitch)
    return np.array([[flat * cos, flat * sin, up], [-sin, cos, 0], [-up * cos, -up * sin, flat]])


def _centre(box: Box) -> Floats:
    return np.array([box.x, box.y, box.base + box.height / 2])


def _half_size(box: Box) -> Floats:
    return np.array([box.length / 2, box.width / 2, abs(box.height) / 2])


def _in_box(points: Floats, box: Box) -> Floats:
    return np.asarray((points - _centre(box)) @ _axes(box).T)


def _outside(points: Floats, half_size: Floats) -> Floats:
    """The distance to a box about the origin."""
    beyond = np.maximum(np.abs(points) - half_size, 0)
    return np.asarray(np.sqrt(np.einsum("...i,...i", beyond, beyond)))
