"""Medians whose cost does not grow with a file's length, nor weigh on a short one."""

import numpy as np
from numpy.typing import NDArray

from tripcore.walk import Floats

_SHARES = np.sort(np.arange(2000) * (5**0.5 - 1) / 2 % 1)


def scattered(indices: NDArray[np.intp]) -> NDArray[np.intp]:
    """Enough of them for a median; unevenly, so as not to keep time with the stride."""
    return (
        indices if len(indices) <= len(_SHARES) else indices[(_SHARES * len(indices)).astype(int)]
    )


def middle(values: Floats) -> Floats:
    """The median down the first axis, at a fraction of NumPy's overhead."""
    return np.asarray(np.partition(values, len(values) // 2, axis=0)[len(values) // 2])
