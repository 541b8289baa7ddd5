"""A depth camera's pinhole model, and the checks on an image that claims to come from it."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripcore.errors import InputError

MAX_WIDTH, MAX_HEIGHT = 1280, 800  # as in frame.pxd


@dataclass(frozen=True)
class Intrinsics:
    """In pixels; `depth_scale` is the metres that one count of a pixel stands for."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    depth_scale: float = 0.001

    def __post_init__(self) -> None:
        for name, most in (("width", MAX_WIDTH), ("height", MAX_HEIGHT)):
            size = getattr(self, name)
            if not (isinstance(size, Integral) and 16 <= int(size) <= most):
                raise InputError(f"{name} must be a whole number from 16 to {most}, not {size!r}")
        for name in ("fx", "fy", "cx", "cy", "depth_scale"):
            value = getattr(self, name)
            if not (isinstance(value, Real) and 0 < float(value) < math.inf):
                raise InputError(f"{name} must be a positive number, not {value!r}")
        if self.cx >= self.width or self.cy >= self.height:
            raise InputError(
                f"the principal point ({self.cx}, {self.cy}) is outside the "
                f"{self.width} x {self.height} image: are these intrinsics for another size?"
            )
        if self.depth_scale > 0.01:
            raise InputError(f"depth_scale is in metres a count, so {self.depth_scale} is too big")

    def checked(self, depth: ArrayLike) -> NDArray[np.uint16]:
        """`depth` as a contiguous image that fits this camera."""
        image = np.asarray(depth)
        if image.ndim != 2:
            raise InputError(f"depth must have one channel, not shape {image.shape}: is it colour?")
        if image.dtype != np.uint16:
            raise InputError(f"depth must be 16-bit (uint16), not {image.dtype}")
        if image.shape != (self.height, self.width):
            raise InputError(
                f"the image is {image.shape[1]} x {image.shape[0]}, but the intrinsics are for "
                f"{self.width} x {self.height}"
            )
        return np.ascontiguousarray(image)
