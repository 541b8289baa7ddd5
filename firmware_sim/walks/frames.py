"""The same walk in another frame, or at another rate."""

from dataclasses import replace
from typing import Any

import numpy as np

from bridge.labfiles.motion import belt_travel
from tripcore import InputError, Walk
from tripcore.series import POINTS, ROTATIONS, arrays_of, interpolated
from tripcore.walk import Floats


def moved(walk: Walk, shift: Floats) -> Walk:
    """Every point moved by `shift`, (N, 2) m."""
    offset = np.pad(shift, ((0, 0), (0, 1)))
    points: dict[str, Any] = {name: at + offset for name, at in arrays_of(walk, POINTS).items()}
    return replace(walk, **points)


def in_ground_frame(walk: Walk) -> Walk:
    """The walk played overground: the room frame plus the belt's travel since the first sample.

    Where no belt was recorded, its velocity is estimated from the planted foot.
    """
    return replace(moved(walk, belt_travel(walk)), belt_velocity=np.zeros((len(walk.t), 2)))


def resampled(walk: Walk, rate: float) -> Walk:
    """The walk at an even `rate` in Hz, from its first sample on. Gaps stay gaps."""
    if not 1 <= rate <= 2000:
        raise InputError(f"a walk can be resampled at 1 to 2000 Hz, not {rate}")
    t = walk.t[0] + np.arange(int((walk.t[-1] - walk.t[0]) * rate + 1e-6) + 1) / rate
    fields: dict[str, Any] = {
        name: interpolated(t, walk.t, values)
        for name, values in arrays_of(walk, (*POINTS, "belt_velocity")).items()
    }
    for name, rotation in arrays_of(walk, ROTATIONS).items():
        # q and -q are one rotation, and halfway between them is none.
        flips = np.cumsum(np.sum(rotation * np.roll(rotation, 1, axis=0), axis=1) < 0) % 2
        between = interpolated(t, walk.t, rotation * (1 - 2 * flips)[:, None])
        fields[name] = between / np.linalg.norm(between, axis=1, keepdims=True)
    return replace(walk, t=t, **fields)
