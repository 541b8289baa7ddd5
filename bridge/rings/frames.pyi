from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bridge.rings.ring import Ring
from tripcore.codes import Reason
from tripcore.terrain.intrinsics import Intrinsics

class DepthRecord(NamedTuple):
    number: int
    taken: float
    reasons: Reason
    pixels: NDArray[np.uint16] | None
    camera: Intrinsics | None
    camera_to_world: NDArray[np.float64] | None

class ColourRecord(NamedTuple):
    number: int
    taken: float
    pixels: NDArray[np.uint8]

class DepthRing(Ring[DepthRecord]):
    def __init__(self, slots: int) -> None: ...
    def write(
        self,
        taken: float,
        depth: ArrayLike,
        camera: Intrinsics,
        camera_to_world: NDArray[np.float64] | None = None,
        reasons: int = 0,
    ) -> None: ...
    def write_fault(self, reasons: int) -> None: ...

class ColourRing(Ring[ColourRecord]):
    def __init__(self, slots: int) -> None: ...
    def write(self, taken: float, rgb: NDArray[np.uint8]) -> None: ...
