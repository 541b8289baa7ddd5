"""Closes the short gaps that a hidden marker leaves."""

import numpy as np
from numpy.typing import NDArray

from tripcore.series import runs, seen
from tripcore.walk import Floats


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
