from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripcore.controller.core import Core
from tripcore.controller.snapshot import Verdict
from tripcore.terrain.intrinsics import Intrinsics
from tripcore.walk import Walk

class Calls(Core):
    def tick(
        self,
        t: float,
        left_ankle: ArrayLike | None = None,
        right_ankle: ArrayLike | None = None,
        *,
        left_toe: ArrayLike | None = None,
        right_toe: ArrayLike | None = None,
        left_rotation: ArrayLike | None = None,
        right_rotation: ArrayLike | None = None,
        pelvis: ArrayLike | None = None,
        pelvis_rotation: ArrayLike | None = None,
    ) -> Verdict: ...
    def run(self, walk: Walk) -> NDArray[np.void]: ...
    def add_depth(
        self,
        t: float,
        depth: ArrayLike,
        camera: Intrinsics,
        camera_to_world: ArrayLike | None = None,
    ) -> None: ...
    def add_markers(self, t: float, markers: ArrayLike) -> None: ...
    def _set_belt(self, velocity: tuple[float, float] | None) -> None: ...
    def select_profile(self, number: int) -> None: ...
    def plan_step(
        self,
        foot: Literal["left", "right"],
        length: float,
        duration: float,
        clearance: float,
        width: float = 0.0,
        rise: float = 0.0,
    ) -> int: ...
    def cancel_plan(self) -> None: ...
    def confirm_ground(self) -> None: ...
    def reset(self) -> None: ...
