from tripcore.codes import Reason
from tripcore.pose.calibration import Calibration
from tripcore.walk import Floats

class Locator:
    def __init__(self, calibration: Calibration | None = None) -> None: ...
    def pose_at(self, taken: float) -> Floats | Reason:
        """Camera to ground (4 x 4) for a frame with this stamp, or why it is not known."""
