"""Finds one walk in two files, whatever their format, rate, axes and cut."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.signal import correlate

from tripcore.series import filled
from tripcore.walk import Floats, Walk

RATE = 100  # Hz at which walks are compared
SAME = 0.002  # m, root mean square; resampling leaves less, and two real trials differ by more
LEAST_MOTION = 0.02  # m of standard deviation; any two people who stand are alike
LEAST_OVERLAP = 1.0  # s, and half of the shorter walk


def find_copy(walks: Sequence[Walk]) -> tuple[int, int] | None:
    """The indices of two walks that are given to different people but hold the same motion."""
    spacings = [_spacing(walk) for walk in walks]
    for one, other in combinations(range(len(walks)), 2):
        if walks[one].person != walks[other].person and _alike(spacings[one], spacings[other]):
            return one, other
    return None


def _spacing(walk: Walk) -> Floats:
    """The distance between the ankles, which no turn, shift, belt or swap of the feet changes."""
    apart = np.linalg.norm(filled(walk.t, walk.left_ankle - walk.right_ankle), axis=1)
    even = np.arange(walk.t[0], walk.t[-1], 1 / RATE)
    return np.asarray(np.interp(even, walk.t, np.nan_to_num(apart)))


def _alike(a: Floats, b: Floats) -> bool:
    lags = np.arange(1 - len(b), len(a))  # b[0] lies at a[lag]
    starts, ends = np.maximum(lags, 0), np.minimum(lags + len(b), len(a))
    counts = ends - starts
    sums, squares_a, squares_b = (np.append(0, np.cumsum(each)) for each in (a, a * a, b * b))
    own = squares_a[ends] - squares_a[starts]
    moving = own / counts - ((sums[ends] - sums[starts]) / counts) ** 2 >= LEAST_MOTION**2
    usable = moving & (counts >= max(LEAST_OVERLAP * RATE, min(len(a), len(b)) / 2))
    if not usable.any():
        return False
    misfit = own + squares_b[ends - lags] - squares_b[starts - lags] - 2 * correlate(a, b)
    best = np.argmin(np.where(usable, misfit / counts, np.inf))
    shared = np.arange(starts[best], ends[best])
    # A cut falls between samples, and a foot moves centimetres from one to the next.
    shifted = (
        np.interp(shared - lags[best] + part, np.arange(len(b)), b)
        for part in np.linspace(-0.5, 0.5, 11)
    )
    return any(np.mean((a[shared] - each) ** 2) < SAME**2 for each in shifted)
