from typing import Any

from numpy.typing import ArrayLike

from tripcore.risk.monitor import Monitor
from tripcore.walk import Floats

class Situation:
    def __init__(
        self,
        forecast: ArrayLike,
        tops: Floats,
        first: tuple[int, int],
        body: ArrayLike | None = None,
        position_spread: float = 0.015,
    ) -> None: ...
    def predict(self, forecast: ArrayLike, body: ArrayLike | None = None) -> None: ...
    def assess(
        self, monitor: Monitor, now: float, reasons: int = 0, ticks: int = 1
    ) -> dict[str, Any]: ...
    def sweep(self, monitor: Monitor, repeats: int = 1) -> dict[str, Any]: ...
