"""The floor and the obstacles of one frame, with no pose given."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripcore.codes import Reason
from tripcore.errors import InputError
from tripcore.terrain.ahead import GroundAhead
from tripcore.terrain.groups import Obstacle
from tripcore.terrain.intrinsics import Intrinsics
from tripcore.terrain.obstacles import find_obstacles, points_of
from tripcore.terrain.terrain_map import TerrainMap
from tripcore.walk import Floats

__all__ = ["Detection", "Obstacle", "detect"]

TILTS = (55, 30, 5)  # degrees down to start from; the fit reaches about 20 degrees either way
STEEPEST_TILT, HIGHEST_TILT, MOST_ROLL = 78, -20, 35  # degrees; past these a floor may be a wall
NOISE_RANGE, ON_FLOOR = 1.5, 0.015  # m


@dataclass(frozen=True)
class Detection:
    camera_to_floor: Floats  # (4, 4); x ahead, y left, z up, from the floor under the camera
    floor_noise: float  # m, the standard deviation of the floor's height at 1.5 m
    obstacles: list[Obstacle]  # nearest first
    labels: NDArray[np.int32] = field(repr=False)  # for each pixel, 1 + its obstacle's index, or 0
    ground: GroundAhead  # its distance is from under the camera
    floor_in_doubt: bool  # another level in view might be the one that the wearer stands on

    @property
    def camera_height(self) -> float:
        return float(self.camera_to_floor[2, 3])

    @property
    def tilt_degrees(self) -> float:
        """Of the optical axis below the horizon."""
        return _tilt_and_roll(self.camera_to_floor)[0]

    @property
    def roll_degrees(self) -> float:
        return _tilt_and_roll(self.camera_to_floor)[1]


def detect(depth: ArrayLike, camera: Intrinsics) -> Detection:
    """Find the floor in a uint16 depth image, and what is on it up to 3 m ahead.

    Raises InputError if the camera is covered or sees no floor.
    """
    if not isinstance(camera, Intrinsics):
        raise InputError(f"camera must be a tripcore.Intrinsics, not {type(camera).__name__}")
    image, terrain = camera.checked(depth), TerrainMap()
    pose, in_doubt = _find_floor(image, camera, terrain)
    terrain.add_only(image, camera, pose)
    noise, ground = terrain.floor_noise(NOISE_RANGE), GroundAhead.of(terrain.ground_ahead())
    obstacles, labels = find_obstacles(terrain, image, camera, ground)
    return Detection(terrain.camera_to_floor, noise, obstacles, labels, ground, in_doubt)


def _find_floor(
    image: NDArray[np.uint16], camera: Intrinsics, scratch: TerrainMap
) -> tuple[Floats, bool]:
    """The camera's pose above it, and whether it is in doubt."""
    found = []
    for start in TILTS:
        # From a height that no floor has, so that the view alone decides.
        fault = scratch.add_only(image, camera, _facing_x(start, 0, 10))
        if fault == Reason.CAMERA_COVERED:
            raise InputError("the camera is covered: hardly any pixel sees further than 0.3 m")
        pose = scratch.camera_to_floor
        tilt, roll = _tilt_and_roll(pose)
        if not fault and HIGHEST_TILT < tilt < STEEPEST_TILT and abs(roll) < MOST_ROLL:
            support = _support(image, camera, pose, scratch.levels)
            found.append((support, tilt, roll, pose[2, 3], scratch.floor_in_doubt))
    if not found:
        raise InputError("there is no floor in this frame: point the camera ahead and down")
    _, tilt, roll, height, in_doubt = max(found)
    return _facing_x(tilt, roll, height), in_doubt


def _support(
    image: NDArray[np.uint16], camera: Intrinsics, pose: Floats, levels: list[float]
) -> float:
    """How much of the image lies on these levels. The bottom counts most: floors are there."""
    heights = points_of(image, camera, pose, 8)[2]
    level = (np.abs(heights[..., None] - levels) < ON_FLOOR).any(axis=2)
    return float(level.sum(axis=1) @ np.arange(len(heights)) ** 4.0)


def _tilt_and_roll(pose: Floats) -> tuple[float, float]:
    right, down, forward = pose[2, :3]
    tilt = math.atan2(-forward, math.hypot(right, down))
    return math.degrees(tilt), math.degrees(math.atan2(right, -down))


def _facing_x(tilt_degrees: float, roll_degrees: float, height: float) -> Floats:
    tilt, roll = math.radians(tilt_degrees), math.radians(roll_degrees)
    forward = np.array([math.cos(tilt), 0, -math.sin(tilt)])
    level_right = np.array([0.0, -1, 0])
    right = math.cos(roll) * level_right - math.sin(roll) * np.cross(forward, level_right)
    pose = np.eye(4)
    pose[:3] = np.column_stack([right, np.cross(forward, right), forward, (0, 0, height)])
    return pose
