"""Where a walker's feet come down on the floor."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tripcore.walk import Floats
from tripcore.walker.floor.layout import Layout

MARGIN = 2.3  # m from the floor's edge, where a walker starts to turn back
TURN = 0.6  # rad a step, at most


@dataclass(frozen=True)
class Placement:
    time: float  # s, of heel strike
    place: Floats  # x and y of the middle of the sole, m
    heading: float  # rad from +x, to the toes
    force: Floats  # N, at the floor's rate


def wander(
    layout: Layout, steps: Sequence[Floats], seed: int, strikes: Sequence[float] | None = None
) -> list[Placement]:
    """A walk in any direction that ignores the stripes, and any other walker.

    `strikes` are the steps' times; without them, a step starts at 80% of the one before.
    """
    random = np.random.default_rng(seed)
    size = np.array([layout.x_stripes, layout.y_stripes]) * layout.stripe_width
    times = np.cumsum([0, *(0.8 * len(step) / layout.rate for step in steps[:-1])])
    times = times if strikes is None else np.subtract(strikes, strikes[0])
    start, length = random.uniform(1, 2), random.uniform(0.5, 0.75)
    body, heading = size * random.uniform(0.25, 0.75, 2), random.uniform(-np.pi, np.pi)
    placements = []
    for number, (time, force) in enumerate(zip(times, steps, strict=True)):
        heading += random.normal(0, 0.06)
        if (abs(body - size / 2) > size / 2 - MARGIN).any():
            inward = np.arctan2(*(size / 2 - body)[::-1])
            heading += np.clip((inward - heading + np.pi) % (2 * np.pi) - np.pi, -TURN, TURN)
        ahead = np.array([np.cos(heading), np.sin(heading)])
        body = body + ahead * random.normal(length, 0.02)
        side = 1 - 2 * (number % 2)
        place = body + side * random.normal(0.06, 0.015) * np.array([-ahead[1], ahead[0]])
        placements.append(Placement(start + time, place, heading + side * 0.1, force))
    return placements
