"""A rigid body's pose over time: the pelvis, or the markers' triad."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation, Slerp

from tripcore.series import interpolated
from tripcore.walk import Floats

MAX_GAP = 0.12  # s


def rigid(rotation: Rotation, position: Floats) -> Floats:
    """One 4 x 4 matrix, or many."""
    turns = rotation.as_matrix()
    matrix = np.zeros((*turns.shape[:-2], 4, 4))
    matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = turns, position, 1
    return matrix


class Track:
    def __init__(self, t: Floats, rotations: Rotation, positions: Floats) -> None:
        self._t, self._slerp, self._positions = t, Slerp(t, rotations), positions

    def at(self, times: Floats) -> Floats:
        """(N, 4, 4). Beyond its ends the track stands still."""
        times = np.clip(times, self._t[0], self._t[-1])
        return rigid(self._slerp(times), interpolated(times, self._t, self._positions))

    def covers(self, times: Floats, margin: float) -> NDArray[np.bool_]:
        """Whether there is no gap, and no end, within `margin` seconds of each time."""
        stretch = np.r_[-1, np.cumsum(np.diff(self._t) > MAX_GAP), -2]
        before, after = (stretch[self._t.searchsorted(times + side * margin)] for side in (-1, 1))
        return np.asarray((before == after) & (before >= 0))
