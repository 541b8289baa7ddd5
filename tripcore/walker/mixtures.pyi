import numpy as np
from numpy.typing import NDArray

from tripcore.walk import Floats

TAIL: int

class Mixtures:
    def __init__(self, shares: Floats, means: Floats, covariances: Floats) -> None: ...
    def log_densities(self, points: NDArray[np.float32]) -> Floats: ...
