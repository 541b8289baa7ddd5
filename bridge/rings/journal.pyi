from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridge.rings.ring import Ring

class Snapshot(NamedTuple):
    now: float
    travel: NDArray[np.float64]
    body: dict[str, Any]
    forecast: dict[str, Any]
    first: tuple[int, int]
    state: NDArray[np.uint8]
    top_mm: NDArray[np.int16]

class JournalRing(Ring[bytes]):
    def __init__(self, slots: int) -> None: ...

class HealthRing(Ring[dict[str, float]]):
    def __init__(self, slots: int) -> None: ...

class SnapshotRing(Ring[Snapshot]):
    def __init__(self, slots: int) -> None: ...
