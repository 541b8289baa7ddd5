import numpy as np
from numpy.typing import NDArray

BIN_EDGES: NDArray[np.float64]

def describe(
    force: NDArray[np.float32], offsets: NDArray[np.int64], rate: float
) -> tuple[NDArray[np.float64], NDArray[np.uint8]]: ...
