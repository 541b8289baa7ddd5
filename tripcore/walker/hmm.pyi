import numpy as np
from numpy.typing import ArrayLike, NDArray

class HmmBank:
    def __init__(self, stay: ArrayLike, emit: ArrayLike) -> None: ...
    def score(self, symbols: NDArray[np.int32]) -> NDArray[np.float64]: ...

def train(
    symbols: NDArray[np.int32],
    offsets: NDArray[np.int64],
    states: int,
    alphabet: int,
    iterations: int,
    pseudocount: float,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
