"""From two sensors' samples to a walk."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tripcore import InputError, Walk
from tripcore.inertial import FootTracker
from tripcore.inertial.tracker import Vector
from tripcore.walk import Floats


class Sample(NamedTuple):
    t: float  # s, on the clock that the two sensors share
    side: int  # 0 left, 1 right
    acceleration: Sequence[float]  # m/s2, with gravity
    rate: Sequence[float]  # rad/s


Feet = tuple[float, tuple[Vector, Vector] | None]


def tracked(samples: Iterable[Sample], tracker: FootTracker) -> Iterator[Feet]:
    """The time and the ankles, each time that both sensors have moved on.

    While one is silent nothing comes, so a foot is never shown standing for lack of data.
    """
    fresh = [False, False]
    for sample in samples:
        tracker.add(sample.side, sample.t, sample.acceleration, sample.rate)
        fresh[sample.side] = True
        if all(fresh):
            fresh = [False, False]
            yield sample.t, tracker.ankles


def as_walk(feet: Iterable[Feet], name: str = "") -> Walk:
    """NaN wherever the feet were not tracked."""
    unknown = ((np.nan,) * 3,) * 2
    rows = ((t, *(ankles or unknown)[0], *(ankles or unknown)[1]) for t, ankles in feet)
    table: Floats = np.fromiter(rows, np.dtype((float, 7))).astype(float, copy=False)
    if np.isnan(table[:, 1]).all():
        raise InputError("the sensors show no walking: each foot must rest, then make a stride")
    table = table[np.diff(table[:, 0], prepend=-np.inf) > 0]
    belt = np.zeros((len(table), 2))  # on a treadmill too, these feet travel
    return Walk(table[:, 0], table[:, 1:4], table[:, 4:], belt_velocity=belt, name=name)
