"""What stands on the simulated floor, which is z = 0 in the ground frame. Metres and seconds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Box:
    """An obstacle centred on (x, y) or, with a negative height, a hole. A wide hole is a drop."""

    x: float
    y: float
    length: float  # along x before it is turned
    width: float
    height: float
    yaw: float = 0.0  # radians, anticlockwise seen from above
    appears_at: float = -math.inf
    vanishes_at: float = math.inf
    base: float = 0.0  # z of its underside, for a handrail or a box on a ramp
    pitch: float = 0.0  # radians about its centre, by which its length rises

    def present(self, t: float) -> bool:
        return self.appears_at <= t < self.vanishes_at


@dataclass(frozen=True)
class Scene:
    boxes: Sequence[Box] = ()
    lamps: Sequence[Box] = ()  # overhead. The floor mirrors them, and a camera sees their images.
