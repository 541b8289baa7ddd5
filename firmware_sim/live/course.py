"""The demo's obstacle course, laid along a walk from its own footfalls."""

import itertools
import math
from dataclasses import dataclass, replace

from firmware_sim.contact import Truth
from firmware_sim.scenarios.placing import in_path, swinging_at
from firmware_sim.scene import Box
from tripcore import Walk

SPACING = 4.5  # s between boxes, and before the first
RECOVERY = 2.5  # s more after a changed step, for the wearer to drift back to the recorded path
APPROACH, DEPARTURE = 3.0, 1.4  # s before and after a box that count as meeting it
# A box stands only while it is near, since a walk may turn and come back.
STANDS_BEFORE, STANDS_AFTER = 6.0, 3.0  # s
LENGTH, WIDTH = 0.10, 0.12  # m


@dataclass(frozen=True)
class Placement:
    name: str
    height: float
    in_the_way: bool = True
    assisted: bool = True  # whether the exoskeleton follows the advice
    later: float = 0.0  # it lies where the shoe is this long after mid-swing, s,
    ahead: float = 0.0  # and this far ahead of that, m,
    outward: float = 0.0  # and to the foot's own side


PLACEMENTS = (
    Placement("in the swing", 0.10, assisted=False),
    Placement("beside the path", 0.10, in_the_way=False, outward=0.40),
    Placement("in the swing", 0.08),
    Placement("at the landing", 0.08, later=0.5, ahead=0.13),
)


@dataclass(frozen=True)
class Obstacle:
    placement: Placement
    box: Box  # in the ground frame
    time: float  # s on the walk's clock: the middle of the swing that gets there
    approach: float = APPROACH
    standing_from: float | None = None  # s, if the wearer stands before it until `time`

    def is_near(self, t: float) -> bool:
        return self.time - self.approach <= t < self.time + DEPARTURE


def lay_course(walk: Walk, start: float = -math.inf) -> list[Obstacle]:
    """From `start` on. A walk too short for any box, or with no steps, gets none."""
    truth, course = Truth(walk), list[Obstacle]()
    earliest = max(start, float(walk.t[0])) + SPACING
    for placement in itertools.cycle(PLACEMENTS if any(s.strides for s in truth.shoes) else ()):
        t, foot = swinging_at(truth, earliest)
        if not earliest <= t <= walk.t[-1] - DEPARTURE:
            break
        shape = Box(0, 0, LENGTH, WIDTH, placement.height)
        shape = replace(shape, appears_at=t - STANDS_BEFORE, vanishes_at=t + STANDS_AFTER)
        box = in_path(truth, t + placement.later, foot, shape, (1 - 2 * foot) * placement.outward)
        x, y = placement.ahead * math.cos(box.yaw), placement.ahead * math.sin(box.yaw)
        course.append(Obstacle(placement, replace(box, x=box.x + x, y=box.y + y), t))
        earliest = t + SPACING + RECOVERY * (placement.in_the_way and placement.assisted)
    return course
