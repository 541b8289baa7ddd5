"""A simulated exoskeleton: it bends a recorded walk as the advice says, one sample at a time.

A longer step, or one further to the side, carries the whole body with it, so later steps keep
their recorded length and width. Once the advice has ended, the wearer drifts back to the recorded
path. A recording cannot halt, so `stop` changes nothing here.
"""

import math
from collections import deque
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from firmware_sim.contact import SIDES
from firmware_sim.strides import strides
from firmware_sim.walks import in_ground_frame
from firmware_sim.xsens_computer import Sample
from tripcore import Walk
from tripcore.series import POINTS, arrays_of, filled
from tripcore.walk import Floats

SILENCE = 0.1  # s without a verdict, after which there is no advice
QUIET = 1.5  # s without advice, after which the wearer drifts back
DRIFT_BACK = 0.04  # m a step


@dataclass(frozen=True)
class Abilities:
    delay: float = 0.1  # s from a verdict to the motors
    speed: float = 1.0  # m/s that the motors can add to the foot's own, on each axis
    length: float = 0.20  # m by which they can change one step
    width: float = 0.10
    clearance: float = 0.15


class _Leg:
    """The recorded swings of one foot, and how far it is from where it was recorded."""

    def __init__(self, t: Floats, ankle: Floats) -> None:
        self.offset = np.zeros(3)
        self.change = np.zeros(2)  # the part of the offset that the motors added in this swing
        self.start = np.zeros(2)  # the offset at lift-off
        self.swing = np.full(len(t), -1)  # at each sample, the number of the swing under way
        self.progress, self.arch = np.zeros((2, len(t)))
        self.landed = np.zeros(len(t), bool)  # and only settling: the motors have no more say
        self.wanted = np.zeros(2)
        self.directions = []
        for number, stride in enumerate(strides(t, ankle)):
            rows = slice(stride.start, stride.end + 1)
            self.landed[stride.landing : stride.end + 1] = True
            way = np.cumsum(np.hypot(*np.diff(ankle[rows, :2], axis=0).T))
            self.swing[rows] = number
            self.progress[rows] = np.append(0, way / way[-1])
            self.arch[rows] = 1 - np.linspace(-1, 1, len(way) + 1) ** 2
            x, y = ankle[stride.end, :2] - ankle[stride.start, :2]
            self.directions.append(np.array([[x, y], [-y, x]]) / math.hypot(x, y))


class Exoskeleton:
    """Times are the walk's own. Call `advise` with each verdict and `bend` with each sample."""

    def __init__(self, walk: Walk, abilities: Abilities | None = None) -> None:
        self._walk, self._abilities = walk, abilities or Abilities()
        ground = in_ground_frame(walk)
        self._legs = [_Leg(walk.t, filled(walk.t, getattr(ground, f"{s}_ankle"))) for s in SIDES]
        self._offsets = np.zeros((len(walk.t), 2, 3))
        self._next_row = 1
        self._queue: deque[tuple[float, Floats]] = deque()
        self._advice = np.zeros((2, 3))
        self._heard = self._advised = -math.inf

    def advise(self, t: float, advice: ArrayLike) -> None:
        """`advice` is [left, right][length, width, clearance] in metres; zeros for none."""
        most = np.array([self._abilities.length, self._abilities.width, self._abilities.clearance])
        wanted = np.clip(np.asarray(advice, float).reshape(2, 3), most * [-1, -1, 0], most)
        self._queue.append((t + self._abilities.delay, wanted))

    def bend(self, t: float, sample: Sample) -> Sample:
        """The sample recorded at `t`, as it is with the motors' work so far."""
        row = min(int(self._walk.t.searchsorted(t - 1e-9)), len(self._walk.t) - 1)
        while self._next_row <= row:
            self._advance(self._next_row)
            self._next_row += 1
        return _shifted(sample, self._offsets[row])

    def bent_walk(self) -> Walk:
        """The walk as it was really walked, which the truth must be computed from."""
        self._offsets[self._next_row :] = self._offsets[self._next_row - 1] * [1, 1, 0]
        points: dict[str, Any] = _shifted(arrays_of(self._walk, POINTS), self._offsets)
        return replace(self._walk, **points)

    def _advance(self, row: int) -> None:
        now = float(self._walk.t[row])
        while self._queue and self._queue[0][0] <= now + 1e-9:
            self._heard, self._advice = self._queue.popleft()
        if now - self._heard > SILENCE:
            self._advice = np.zeros((2, 3))
        if self._advice.any():
            self._advised = now
        reach = self._abilities.speed * (now - self._walk.t[row - 1])
        for foot, leg in enumerate(self._legs):
            if leg.swing[row] >= 0:
                self._swing(leg, row, self._advice[foot], reach, now - self._advised > QUIET)
            lift = self._advice[foot, 2] * leg.arch[row]
            leg.offset[2] += min(max(lift - leg.offset[2], -reach), reach)
            self._offsets[row, foot] = leg.offset

    def _swing(self, leg: _Leg, row: int, advice: Floats, reach: float, quiet: bool) -> None:
        if leg.swing[row - 1] != leg.swing[row]:
            leg.start, leg.change = leg.offset[:2].copy(), np.zeros(2)
        other = self._legs[1 - self._legs.index(leg)]
        axes = leg.directions[leg.swing[row]]
        if not leg.landed[row]:
            back = np.clip(-axes @ other.offset[:2], -DRIFT_BACK, DRIFT_BACK)
            leg.wanted = back if quiet else advice[:2]
        done, before = leg.progress[row], leg.progress[row - 1] * (leg.swing[row - 1] >= 0)
        # What is left of the change is spread over what is left of the way.
        share = (done - before) / max(1 - before, 1e-9)
        leg.change += np.clip((leg.wanted - leg.change) * share, -reach, reach)
        leg.offset[:2] = leg.start + done * (other.offset[:2] - leg.start) + leg.change @ axes


def _shifted(points: Sample, offsets: Floats) -> Sample:
    """`offsets` is (..., foot, xyz). The pelvis stays between the feet, at its own height."""
    left, right = offsets[..., 0, :], offsets[..., 1, :]
    shifts = {"left": left, "right": right, "pelvis": (left + right) * [0.5, 0.5, 0]}
    return {
        name: values + shifts[name.partition("_")[0]] if name in POINTS else values
        for name, values in points.items()
    }
