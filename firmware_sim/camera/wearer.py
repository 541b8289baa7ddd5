"""The wearer's legs as the camera sees them: trousers and shoes made of capsules."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

Point = Sequence[float]
Capsule = tuple[Point, Point, float]  # the ends of its axis, and its radius

BONE = 0.44  # m, of thigh and shank alike
HIP_SPACING = 0.18
THIGH_RADIUS, SHANK_RADIUS, SHOE_RADIUS = 0.08, 0.06, 0.05
TIP_PAST_TOE = 0.03


@dataclass(frozen=True)
class Wearer:
    """One instant, in the ground frame. Pairs are left, right."""

    pelvis: Point
    heading: float  # radians from x
    ankles: Sequence[Point]
    toes: Sequence[Point]

    def capsules(self) -> Iterator[Capsule]:
        ahead = (math.cos(self.heading), math.sin(self.heading), 0.0)
        left = (-ahead[1], ahead[0], 0.0)
        for side, ankle, toe in zip((0.5, -0.5), self.ankles, self.toes, strict=True):
            hip = [p + side * HIP_SPACING * d for p, d in zip(self.pelvis, left, strict=True)]
            knee = _knee(hip, ankle, ahead)
            share = 1 - (SHOE_RADIUS - TIP_PAST_TOE) / max(math.dist(ankle, toe), SHOE_RADIUS)
            ball = [a + share * (t - a) for a, t in zip(ankle, toe, strict=True)]
            yield hip, knee, THIGH_RADIUS
            yield knee, ankle, SHANK_RADIUS
            yield ankle, ball, SHOE_RADIUS


def _knee(hip: Point, ankle: Point, ahead: Point) -> Point:
    """It bends forward, at right angles to the line from hip to ankle."""
    reach = max(math.dist(hip, ankle), BONE)
    down = [(a - h) / reach for h, a in zip(hip, ankle, strict=True)]
    lean = down[0] * ahead[0] + down[1] * ahead[1]
    bend = math.sqrt(max(BONE**2 - reach**2 / 4, 0) / max(1 - lean**2, 0.1))
    return [(hip[i] + ankle[i]) / 2 + bend * (ahead[i] - lean * down[i]) for i in range(3)]
