"""What MVN's two exports share."""

from collections.abc import Mapping

import numpy as np

from bridge.labfiles.cells import listed, plain
from tripcore import InputError
from tripcore.walk import Floats

ROTATION_OF = {
    "left_ankle": "left_rotation", "right_ankle": "right_rotation", "pelvis": "pelvis_rotation",
}  # fmt: skip


def require_legs(configuration: str, sensors: list[str]) -> None:
    """A suit with no legs still lists all 23 segments, with made-up feet."""
    suit = plain(configuration)
    footless = sensors and not any("foot" in plain(sensor) for sensor in sensors)
    if "upperbody" in suit or (footless and "body" not in suit):
        worn = f"; its sensors are: {listed(sensors)}" if sensors else ""
        raise InputError(
            f"it has no feet: the suit tracked no legs ({configuration or 'upper body'}){worn}"
        )


def require_moving_feet(points: Mapping[str, Floats]) -> None:
    """Made-up feet hang from a pelvis that is held at the height of the floor."""
    if {"pelvis", "left_ankle", "right_ankle"} <= points.keys():
        apart = np.linalg.norm(points["left_ankle"] - points["right_ankle"], axis=1)
        if np.ptp(apart) < 1e-3 and np.abs(points["pelvis"][:, 2]).max() < 0.2:
            raise InputError("it has no feet: they never move, as in an upper-body recording")
