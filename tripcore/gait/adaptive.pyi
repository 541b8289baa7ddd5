from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tripcore.gait.predictor import Predictor
from tripcore.gait.profile import Profile

class AdaptivePredictor(Predictor):
    def __init__(self, profiles: Sequence[Profile]) -> None: ...
    def study(
        self,
        samples: NDArray[Any],
        moments: NDArray[Any] | None = None,
        inputs: NDArray[np.float32] | None = None,
        swings: NDArray[Any] | None = None,
    ) -> None: ...
    def usual_step(self) -> tuple[float, float]: ...
