from tripcore.risk.settings import AdviceLimits

class Monitor:
    def __init__(
        self,
        checker: str = "default",
        shoe_length: float | None = None,
        sensitivity: float | None = None,
        advice_limits: AdviceLimits | tuple[float, float, float] | None = None,
    ) -> None: ...
