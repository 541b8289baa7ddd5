"""The ground before a standing wearer's toes that the camera cannot see."""

import math
from dataclasses import dataclass

from tripcore.walk import Floats

HALF_VIEW = math.radians(29)  # a D435's, up and down
PELVIS_HEIGHT = 0.95  # m
TOES = 0.19  # m ahead of the pelvis
OVERLOOKED = 0.03  # m before the toes that need not be seen: the shoe hides them


@dataclass(frozen=True)
class BlindGround:
    length: float  # m from the toes to the nearest floor in view; infinite if there is none
    closing_tilt: int  # degrees down, at which nothing is blind
    reach: float  # m to the farthest floor in view at that tilt

    def __str__(self) -> str:
        if self.is_closed:
            return "the camera sees the floor up to a standing wearer's toes"
        blind = f"{100 * self.length:.0f} cm" if math.isfinite(self.length) else "all the floor"
        return f"{blind} before a standing wearer's toes cannot be seen"

    @property
    def is_closed(self) -> bool:
        return self.length <= OVERLOOKED

    @property
    def cure(self) -> str:
        return (
            f"tilt the camera to {self.closing_tilt} degrees down, where it sees "
            f"{self.reach:.1f} m ahead, or confirm the ground at each start"
        )


def blind_ground(camera_to_pelvis: Floats) -> BlindGround:
    """For a wearer of usual height who stands upright."""
    ahead, height = camera_to_pelvis[0, 3], PELVIS_HEIGHT + camera_to_pelvis[2, 3]
    steepest = math.asin(-camera_to_pelvis[2, 2]) + HALF_VIEW
    nearest = ahead + height / math.tan(steepest) if steepest > 0 else math.inf
    closing = math.ceil(math.degrees(math.atan2(height, TOES + OVERLOOKED - ahead) - HALF_VIEW))
    reach = height / math.tan(max(math.radians(closing) - HALF_VIEW, 0.3))
    return BlindGround(float(max(nearest - TOES, 0)), closing, float(reach))
