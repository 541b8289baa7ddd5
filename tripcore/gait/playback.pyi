from typing import Any

import numpy as np
from numpy.typing import NDArray

from tripcore.gait.ground_frame import GroundFrame
from tripcore.gait.predictor import Predictor
from tripcore.walk import Floats

FORECAST: np.dtype[Any]

def to_ground(
    ground: GroundFrame, bodies: NDArray[Any]
) -> tuple[NDArray[Any], Floats, NDArray[np.uint32]]: ...
def play(
    predictor: Predictor,
    bodies: NDArray[Any],
    keep: bool = True,
    assisted: NDArray[np.bool_] | None = None,
    resume: bool = False,
) -> NDArray[Any]: ...
def select_profile(predictor: Predictor, index: int) -> None: ...
