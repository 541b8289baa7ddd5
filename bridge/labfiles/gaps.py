"""Finds the gaps that a hidden marker leaves, and closes the short ones."""

import numpy as np
from numpy.typing import NDArray

from tripcore.series import runs, seen
from tripcore.walk import Floats

CATCHING_UP = 1.5  # times the moves around it; after one lost sample it is 2
LEAST_JUMP = 0.01  # m beyond that, which noise and rounding do not reach
DEAD_STOP = 1.2  # m/s; no foot goes from this to perfect rest within a sample


def held(t: Floats, position: Floats) -> NDArray[np.bool_]:
    """The samples in which a lost marker repeats its last position, in metres.

    A foot at rest may repeat exactly too, but it sets off smoothly, whereas a marker that is found
    again jumps to where it has got. At the walk's ends there is no such jump, only a dead stop.
    """
    lost = np.zeros(len(t), bool)
    if not np.any(position[1:, 0] == position[:-1, 0]):
        return lost
    moves = np.linalg.norm(np.diff(position, axis=0), axis=1)
    moving = np.flatnonzero(moves > 0)
    if len(moving) < 2:
        return lost
    periods = np.diff(t)
    first, end = runs(moves == 0)  # samples `first` to `end`, with both, are the same
    release = np.minimum(end, len(moves) - 1)
    last = len(moving) - 1
    after = moving[np.minimum(np.searchsorted(moving, end, "right"), last)]
    before = moving[np.maximum(np.searchsorted(moving, first) - 1, 0)]
    expected = np.maximum(moves[after], (moves[before] + moves[after]) / 2)
    expected *= np.maximum(periods[release] / periods[after], 1)  # across dropped rows
    jumps = moves[release] > CATCHING_UP * expected + LEAST_JUMP
    for start, stop in zip(first[jumps], end[jumps], strict=True):
        lost[start + 1 : stop + 1] = True
    for moved, still, repeats in (
        (moving[:2], moves[: moving[0]], lost[: moving[0]]),
        (moving[:-3:-1], moves[moving[-1] + 1 :], lost[moving[-1] + 2 :]),
    ):
        # A slow sensor that is logged fast repeats throughout, and its moves are far apart.
        speed = moves[moved[0]] / abs(t[moved[1]] - t[moved[0]])
        repeats |= (still == 0) & (speed > DEAD_STOP)
    return lost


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
