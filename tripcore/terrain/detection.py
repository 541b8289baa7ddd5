"""The floor and the obstacles of one frame, with no pose given."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripcore.codes import Reason
from tripcore.errors import InputError
from tripcore.terrain.intrinsics import Intrinsics
from tripcore.terrain.terrain_map import CELL, RAISED_STATE, SUNKEN_STATE, TerrainMap
from tripcore.walk import Floats

TILTS = (45, 15)  # degrees down to start from; the fit reaches about 30 degrees either way
STEEPEST_TILT, HIGHEST_TILT, MOST_ROLL = 78, -20, 35  # degrees; past these a floor may be a wall
LEAST_PIXELS = 6
NOISE_RANGE = 1.5  # m


@dataclass(frozen=True)
class Obstacle:
    """Metres, from the point of the floor under the camera."""

    x: float  # ahead: the median of its visible points
    y: float  # to the left
    height: float  # their 99th percentile; negative for a drop
    length: float  # of its footprint along x
    width: float


@dataclass(frozen=True)
class Detection:
    camera_to_floor: Floats  # (4, 4); x ahead, y left, z up, from the floor under the camera
    floor_noise: float  # m, the standard deviation of the floor's height at 1.5 m
    obstacles: list[Obstacle]  # nearest first
    labels: NDArray[np.int32] = field(repr=False)  # for each pixel, 1 + its obstacle's index, or 0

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
    image = camera.checked(depth)
    terrain = TerrainMap()
    terrain.add_first(image, camera, _pose_from_floor(terrain, image, camera))
    pose = terrain.camera_to_floor
    obstacles, labels = _obstacles(terrain, points_of(image, camera, pose), pose[2, 3])
    return Detection(pose, terrain.floor_noise(NOISE_RANGE), obstacles, labels)


def points_of(depth: NDArray[np.uint16], camera: Intrinsics, pose: Floats) -> NDArray[np.float32]:
    """Each pixel's place in the pose's parent frame, (3, height, width); NaN for no data."""
    right = (np.arange(camera.width) - camera.cx) / camera.fx
    down = (np.arange(camera.height)[:, None] - camera.cy) / camera.fy
    metres = np.where(depth, depth * np.float32(camera.depth_scale), np.float32("nan"))
    points = np.empty((3, *depth.shape), np.float32)
    for axis, (a, b, c, origin) in zip(points, pose[:3].tolist(), strict=True):
        np.add((a * right).astype(np.float32), (b * down + c).astype(np.float32), out=axis)
        axis *= metres
        axis += origin
    return points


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


def _pose_from_floor(terrain: TerrainMap, image: NDArray[np.uint16], camera: Intrinsics) -> Floats:
    found = []
    for start in TILTS:
        # A height that no floor has, so that the nearest level is taken for it.
        fault = terrain.add_first(image, camera, _facing_x(start, 0, 10))
        if fault == Reason.CAMERA_COVERED:
            raise InputError("the camera is covered: hardly any pixel sees further than 0.3 m")
        pose = terrain.camera_to_floor
        tilt, roll = _tilt_and_roll(pose)
        if not fault and HIGHEST_TILT < tilt < STEEPEST_TILT and abs(roll) < MOST_ROLL:
            found.append((terrain.floor_probes, tilt, roll, pose[2, 3]))
    if not found:
        raise InputError("there is no floor in this frame: point the camera ahead and down")
    return _facing_x(*max(found)[1:])


def _group(cells: NDArray[np.bool_]) -> tuple[NDArray[np.int32], int]:
    """Number the patches of cells, each grown by one so that thin gaps do not part them."""
    from scipy import ndimage

    around = np.ones((3, 3), bool)
    labels, count = ndimage.label(ndimage.binary_dilation(cells, around), around)
    return np.asarray(labels, np.int32), count


def _obstacles(
    terrain: TerrainMap, points: NDArray[np.float32], camera_height: float
) -> tuple[list[Obstacle], NDArray[np.int32]]:
    state, flat = terrain.state, points.reshape(3, -1)
    floor = terrain.floor_heights
    found = []
    for sign, kind in ((1, RAISED_STATE), (-1, SUNKEN_STATE)):
        if not (state == kind).any():
            continue
        groups, _ = _group(state == kind)
        pixels = np.flatnonzero(sign * flat[2] > np.min(sign * floor) + 0.005)
        x, y, z = flat[:, pixels]
        # A drop's points belong to the columns where their rays pass the floor.
        shrink = 1 if sign > 0 else camera_height / (camera_height - z)
        i, j = (
            np.clip(np.floor(axis * shrink / CELL) - first, 0, len(state) - 1).astype(np.intp)
            for axis, first in zip((x, y), terrain.first, strict=True)
        )
        z = sign * (z - floor[i, j])
        apart = z > np.maximum(0.005, 0.003 * terrain.spread_mm[i, j])
        numbers = groups[i, j] * apart
        for number in np.flatnonzero(np.bincount(numbers)[1:] >= LEAST_PIXELS) + 1:
            own = np.flatnonzero(numbers == number)
            footprint = (
                np.ptp(np.nonzero((groups == number) & (state == kind)), axis=1) + 1
            ) * CELL
            place = float(np.median(x[own])), float(np.median(y[own]))
            height = sign * float(np.percentile(z[own], 99))
            found.append((Obstacle(*place, height, *footprint.tolist()), pixels[own]))
    found.sort(key=lambda pair: math.hypot(pair[0].x, pair[0].y))
    labels = np.zeros(points.shape[1:], np.int32)
    for index, (_, own) in enumerate(found):
        labels.ravel()[own] = index + 1
    return [obstacle for obstacle, _ in found], labels
