"""Time series with gaps, such as a Walk's: (N, columns) arrays in which a missing sample is NaN."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tripcore.walk import Floats, Walk

POINTS = (
    "left_ankle", "right_ankle", "left_toe", "right_toe", "left_heel", "right_heel", "pelvis",
)  # fmt: skip
ROTATIONS = ("left_rotation", "right_rotation", "pelvis_rotation")


def arrays_of(walk: Walk, names: Iterable[str]) -> dict[str, Floats]:
    """Those of the named fields that the walk has."""
    return {name: getattr(walk, name) for name in names if getattr(walk, name) is not None}


def part_of(walk: Walk, samples: slice) -> Walk:
    arrays = arrays_of(walk, ("t", *POINTS, *ROTATIONS, "belt_velocity"))
    part: dict[str, Any] = {name: values[samples].copy() for name, values in arrays.items()}
    return replace(walk, **part)


def runs(flags: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first index of each run of True, and the index after its last."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def seen(values: Floats) -> NDArray[np.bool_]:
    """Which samples are whole."""
    return np.asarray(np.isfinite(values @ np.ones(values.shape[1])))


def interpolated(when: Floats, t: Floats, values: Floats) -> Floats:
    return np.column_stack([np.interp(when, t, column) for column in values.T])


def filled(t: Floats, values: Floats) -> Floats:
    """Straight lines across every gap, however long."""
    whole = seen(values)
    return values if whole.all() or not whole.any() else interpolated(t, t[whole], values[whole])
