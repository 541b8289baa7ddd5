"""Where the camera sits on the wearer and among its markers, and how late its frames are."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tripcore.errors import InputError
from tripcore.stored import PathLike, load_versioned, save_versioned
from tripcore.walk import Floats

KIND, VERSION = "camera calibration", 1
MAX_DELAY = 0.3  # s, either way


def mount(
    forward: float = 0.15, left: float = 0.0, up: float = 0.0, degrees_down: float = 40.0
) -> Floats:
    """Camera to pelvis (4 x 4) for an upright camera that faces ahead. Metres from the pelvis."""
    sin, cos = math.sin(math.radians(degrees_down)), math.cos(math.radians(degrees_down))
    return np.array(
        [[0, -sin, cos, forward], [-1, 0, 0, left], [0, -cos, -sin, up], [0, 0, 0, 1]], dtype=float
    )


@dataclass(frozen=True, eq=False)
class MarkerCalibration:
    """The triad's origin is its markers' centroid; x runs from the first to the second, and the
    third lies toward +y.
    """

    camera_to_triad: Floats  # 4 x 4
    optical_to_feed: Floats  # 4 x 4
    sides: Floats  # (3,) m: first to second marker, second to third, third to first
    delay: float = 0.0  # s: a frame stamped t shows the world at the markers' time t - delay
    feed_in_room: bool = True  # False: the feed travels or drifts, and the pelvis ties it on

    def __post_init__(self) -> None:
        _check_rigid("camera_to_triad", self.camera_to_triad)
        _check_rigid("optical_to_feed", self.optical_to_feed)
        _check_delay(self.delay)
        sides = np.asarray(self.sides)
        if sides.shape != (3,) or not 0 < 2 * sides.max() < sides.sum() < math.inf:
            raise InputError("sides must be the three sides of a triangle, in metres")


@dataclass(frozen=True, eq=False)
class Calibration:
    """With `markers`, the pose comes from them; without, from the pelvis in the feed."""

    camera_to_pelvis: Floats = field(default_factory=mount)  # 4 x 4
    delay: float = 0.0  # s: a frame stamped t shows the world at the feed's time t - delay
    markers: MarkerCalibration | None = None

    def __post_init__(self) -> None:
        _check_rigid("camera_to_pelvis", self.camera_to_pelvis)
        _check_delay(self.delay)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        markers = asdict(self.markers) if self.markers else {}
        return {
            "camera_to_pelvis": np.asarray(self.camera_to_pelvis),
            "delay": np.asarray(self.delay),
            **{f"markers_{name}": np.asarray(value) for name, value in markers.items()},
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        def read(name: str) -> Any:
            if arrays[name].dtype.kind not in "biuf":
                raise InputError(f"the calibration's {name} is not made of numbers")
            return arrays[name] if arrays[name].ndim else arrays[name].item()

        markers = None
        if any(name.startswith("markers_") for name in arrays):
            parts = [read(f"markers_{part.name}") for part in fields(MarkerCalibration)]
            markers = MarkerCalibration(*parts)
        return cls(read("camera_to_pelvis"), read("delay"), markers)

    def save(self, path: PathLike) -> None:
        save_versioned(path, KIND, VERSION, self.to_arrays())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls.from_arrays(load_versioned(path, KIND, VERSION))


def _check_rigid(name: str, matrix: Floats) -> None:
    matrix = np.asarray(matrix)
    if matrix.shape != (4, 4) or not np.isfinite(matrix).all():
        raise InputError(f"{name} must be a 4 x 4 matrix of finite numbers")
    rotation = matrix[:3, :3]
    if not np.allclose(rotation @ rotation.T, np.eye(3), atol=1e-3) or np.linalg.det(rotation) < 0:
        raise InputError(f"{name} must be a rotation and a shift, with no scaling or mirroring")


def _check_delay(delay: float) -> None:
    if np.ndim(delay) or not abs(delay) <= MAX_DELAY:
        raise InputError(f"delay must be in seconds, at most {MAX_DELAY} either way, not {delay}")
