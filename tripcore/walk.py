"""A whole recorded or generated walk."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Walk:
    """Positions are (N, 3) in metres, z up, in the room frame; rotations are (N, 4), wxyz.

    A gap too long to bridge is NaN. Foot and pelvis axes are x forward, y left, z up.
    """

    t: Floats  # (N,) s, increasing
    left_ankle: Floats
    right_ankle: Floats
    left_toe: Floats | None = None
    right_toe: Floats | None = None
    left_heel: Floats | None = None
    right_heel: Floats | None = None
    pelvis: Floats | None = None
    left_rotation: Floats | None = None
    right_rotation: Floats | None = None
    pelvis_rotation: Floats | None = None
    belt_velocity: Floats | None = None  # (N, 2) m/s of the belt's surface; None if not recorded
    name: str = ""
    person: str = ""  # who walked, as the file states it; empty if it does not
    activity: str = ""  # likewise, such as "stairs"
    source_rate: float | None = None  # Hz of the capture, if the file says that it was resampled
