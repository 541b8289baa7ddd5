from tripcore.pose.calibration import Calibration

class Locator:
    def __init__(self, calibration: Calibration | None = None) -> None: ...
