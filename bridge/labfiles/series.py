"""Time series with gaps: (N, columns) arrays in which a missing sample is NaN."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from tripcore.walk import Floats, Walk

POINTS = (
    "left_ankle", "right_ankle", "left_toe", "right_toe", "left_heel", "right_heel", "pelvis",
)  # fmt: skip
ROTATIONS = ("left_rotation", "right_rotation", "pelvis_rotation")
_SHARES = np.sort(np.arange(2000) * (5**0.5 - 1) / 2 % 1)


def arrays_of(walk: Walk, names: Iterable[str]) -> dict[str, Floats]:
    """Those of the named fields that the walk has."""
    return {name: getattr(walk, name) for name in names if getattr(walk, name) is not None}


def runs(flags: NDArray[np.bool_]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first index of each run of True, and the index after its last."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges[::2], edges[1::2]


def seen(values: Floats) -> NDArray[np.bool_]:
    """Which samples are whole."""
    return np.asarray(np.isfinite(values @ np.ones(values.shape[1])))


def scattered(indices: NDArray[np.intp]) -> NDArray[np.intp]:
    """Enough of them for a median; unevenly, so as not to keep time with the stride."""
    return (
        indices if len(indices) <= len(_SHARES) else indices[(_SHARES * len(indices)).astype(int)]
    )


def middle(values: Floats) -> Floats:
    """The median down the first axis, at a fraction of NumPy's overhead."""
    return np.asarray(np.partition(values, len(values) // 2, axis=0)[len(values) // 2])


def interpolated(when: Floats, t: Floats, values: Floats) -> Floats:
    return np.column_stack([np.interp(when, t, column) for column in values.T])


def filled(t: Floats, values: Floats) -> Floats:
    """Straight lines across every gap, however long."""
    whole = seen(values)
    return values if whole.all() or not whole.any() else interpolated(t, t[whole], values[whole])


def bridged(t: Floats, values: Floats, longest: float) -> Floats:
    """Gaps of up to `longest` seconds closed by cubics that keep the velocity at both edges."""
    whole = seen(values)
    if whole.all():
        return values
    values = np.where(whole[:, None], values, np.nan)
    first, end = runs(~whole)
    inner = (first > 0) & (end < len(t))
    before, after = first[inner] - 1, end[inner]
    short = t[after] - t[before + 1] <= longest + 1e-9
    before, after = before[short], after[short]
    span, rise = (t[after] - t[before])[:, None], values[after] - values[before]

    def tangent(edge: NDArray[np.intp], outward: int) -> Floats:
        beyond = np.clip(edge + outward, 0, len(t) - 1)
        with np.errstate(invalid="ignore"):
            slope = (values[beyond] - values[edge]) / (t[beyond] - t[edge])[:, None]
        return np.where(np.isfinite(slope), slope * span, rise)

    leaving, arriving = tangent(before, -1) - rise, tangent(after, 1) - rise
    lengths = after - before - 1
    gap = np.repeat(np.arange(len(before)), lengths)
    at = np.arange(len(gap)) + (before + 1 - np.cumsum(lengths) + lengths)[gap]
    part = (t[at] - t[before[gap]])[:, None] / span[gap]
    bend = (1 - part) * leaving[gap] - part * arriving[gap]
    values[at] = values[before[gap]] + part * (rise[gap] + (1 - part) * bend)
    return values
