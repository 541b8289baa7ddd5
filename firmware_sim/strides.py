"""The swings of a whole recording, found with hindsight. Ground frame."""

from dataclasses import dataclass

import numpy as np

from tripcore.series import runs
from tripcore.walk import Floats

SWING_SPEED = 0.3  # m/s of the ankle, for at least
SHORTEST_TIME = 0.2  # s, and
SHORTEST_WAY = 0.15  # m


@dataclass(frozen=True)
class Stride:
    """Indices of samples."""

    start: int
    landing: int  # the ankle's speed is first below a quarter of its peak
    end: int  # the last sample above SWING_SPEED


def strides(t: Floats, ankle: Floats) -> list[Stride]:
    speed = np.hypot(*np.gradient(ankle[:, :2], t, axis=0).T)
    found = []
    for start, after in zip(*runs(speed > SWING_SPEED), strict=True):
        end = after - 1
        way = np.linalg.norm(ankle[end, :2] - ankle[start, :2])
        if t[end] - t[start] >= SHORTEST_TIME and way >= SHORTEST_WAY:
            peak = start + np.argmax(speed[start:after])
            slow = np.append(speed[peak:after] < speed[peak] / 4, True)
            found.append(Stride(int(start), int(min(peak + np.argmax(slow), end)), int(end)))
    return found
