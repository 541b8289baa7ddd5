from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripcore.terrain.intrinsics import Intrinsics

CELL: float
UNSEEN_STATE: int
FLOOR_STATE: int
ASSUMED_STATE: int
RAISED_STATE: int
SUNKEN_STATE: int

class TerrainMap:
    def __init__(self, belt_rectangle: Sequence[float] | None = None) -> None: ...
    def add(
        self,
        depth: ArrayLike,
        camera: Intrinsics,
        camera_to_ground: ArrayLike,
        ankles: ArrayLike | None = None,
        travel: Sequence[float] = (0.0, 0.0),
    ) -> int: ...
    def add_only(
        self, depth: ArrayLike, camera: Intrinsics, camera_to_ground: ArrayLike
    ) -> int: ...
    def ground_ahead(self) -> dict[str, Any]: ...
    @property
    def floor_in_doubt(self) -> bool: ...
    @property
    def levels(self) -> list[float]: ...
    def floor_noise(self, range_: float) -> float: ...
    @property
    def camera_to_floor(self) -> NDArray[np.float64]: ...
    @property
    def floor_heights(self) -> NDArray[np.float32]: ...
    @property
    def first(self) -> tuple[int, int]: ...
    @property
    def evidence(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]: ...
    @property
    def state(self) -> NDArray[np.uint8]: ...
    @property
    def top_mm(self) -> NDArray[np.int16]: ...
    @property
    def spread_mm(self) -> NDArray[np.uint8]: ...
    @property
    def occupancy(self) -> NDArray[np.uint32]: ...
