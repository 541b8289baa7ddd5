"""An exoskeleton's gait over stairs, kerbs and ramps that lie ahead along +x."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from firmware_sim.rooms import Ramp, Stairs
from firmware_sim.walks import foot
from firmware_sim.walks.stepped import Footprints, Gait, Step, SteppedWalk, standing, timed, walked
from tripcore.walk import Floats

TIP, HEEL = foot.SOLE_TIP[0], foot.SOLE_HEEL[0]
WAY_POINTS, ROUNDING = 200, 9  # of a swing's way, and those over which its corners are rounded


def climbing_walk(
    gait: Gait, ground: Stairs | Ramp, seed: int = 0, margin: float = 0.04, after: float = 1.0
) -> SteppedWalk:
    """From standing at the origin, to `after` metres beyond the last edge.

    On stairs, the shoe keeps `margin` from risers and nosings.
    The alternating pattern takes them step over step, and any other brings both feet to each tread.
    """
    random = np.random.default_rng([seed, 4])
    if isinstance(ground, Stairs):
        places = _on_stairs(gait, ground, margin, after, random)
    else:
        places = _approach(gait, 0, ground.x + ground.length + after, random)
    steps = []
    for step in timed(gait, list(_footprints(gait, places, random)), random, {}):
        start, end, other = (
            ground.height(spot[0] + (TIP + HEEL) / 2 - ground.x)
            for spot in (step.start, step.end, step.other)
        )
        step = replace(step, levels=(start, end, other))
        if isinstance(ground, Stairs) and start != end:
            step = replace(step, height=margin, way=_way_over(step, ground, margin))
        steps.append(step)
    return walked(gait, steps, level=ground.base)


def _approach(gait: Gait, start: float, end: float, random: np.random.Generator) -> list[float]:
    """Where the leading ankle comes to rest: steps of about the usual length that end there."""
    count = max(round((end - start) / gait.length), 1)
    lengths = 1 + gait.unevenness * random.standard_normal(count)
    return list(start + (end - start) * np.cumsum(lengths) / lengths.sum())


def _on_stairs(
    gait: Gait, stairs: Stairs, margin: float, after: float, random: np.random.Generator
) -> list[float]:
    """Going up, the toe keeps away from the next edge; going down, the heel from the last."""
    before = -margin - TIP if stairs.rise > 0 else margin - HEEL - stairs.run
    treads = [stairs.x + before + k * stairs.run for k in range(stairs.count + 1)]
    return [
        *_approach(gait, 0, treads[0], random),
        *treads[1:],
        *_approach(gait, treads[-1], treads[-1] + after, random),
    ]


def _footprints(
    gait: Gait, places: list[float], random: np.random.Generator
) -> Iterator[Footprints]:
    feet, first = standing(gait), int(random.integers(2))
    moves = places if gait.pattern == "alternating" else np.repeat(places, 2)
    for side, x in zip(itertools.cycle((first, 1 - first)), moves, strict=False):
        start = feet[side].copy()
        feet[side, 0] = x
        yield side, start, feet[side].copy(), feet[1 - side].copy()


def _way_over(step: Step, stairs: Stairs, margin: float) -> Floats:
    """The share of the stride and the height above the start, at even distances along the way."""
    (start, end, _), first, last = step.levels, step.start[0], step.end[0]
    corners = [(first, start), (first, start + margin)]
    for k in range(stairs.count):
        edge, top = stairs.x + k * stairs.run, max(stairs.level(k), stairs.level(k + 1))
        if min(start, end) < top <= max(start, end):
            x = edge - TIP - margin if end > start else edge - HEEL + margin
            corners.append((min(max(x, first), last), top + margin))
    x, z = np.transpose([*corners, (last, end + margin), (last, end)])
    gone = np.cumsum(np.hypot(np.diff(x, prepend=first), np.diff(z, prepend=start)))
    even = np.linspace(-0.03, 1.03, WAY_POINTS) * gone[-1]
    window = np.hanning(ROUNDING) / math.fsum(np.hanning(ROUNDING))
    way = [(x - first) / (last - first), z - start]
    return np.array([np.convolve(np.interp(even, gone, each), window, "valid") for each in way])
