import numpy as np
from numpy.typing import NDArray

from tripcore import Intrinsics
from tripcore.walk import Floats

MAX_SHAPES: int

class Renderer:
    def __init__(
        self, intrinsics: Intrinsics, baseline: float, wave_unit: float, loss_below: int
    ) -> None:
        """With no baseline there are no shadows and no blurred edges."""

    def place(self, camera_to_ground: Floats, shapes: Floats) -> None:
        """A shape is a row of 16: kind, centre, half sizes, three axes. Sorted by kind."""

    def draw(
        self, fixed: NDArray[np.int16], moving: NDArray[np.int16], luck: NDArray[np.uint8]
    ) -> NDArray[np.uint16]:
        """The fields are at least the image's size, and their rows are contiguous."""
