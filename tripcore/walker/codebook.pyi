from typing import Any

import numpy as np
from numpy.typing import NDArray

class Codebook:
    def __init__(self, points: NDArray[Any], labels: NDArray[Any], size: int) -> None: ...
    @property
    def codewords(self) -> NDArray[np.float32]: ...
    def symbols(self, points: NDArray[Any]) -> NDArray[np.int32]: ...
