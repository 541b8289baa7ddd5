"""An exoskeleton's gait: slow steps with a flat foot, each one triggered, and pauses between them.

No recording of a wearer's feet is public. The ranges span what is published of ReWalk, Atalante,
MARCH and ALEX; the pauses, the foot's height and the trunk's motion are assumed.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

import numpy as np

from firmware_sim.strides import Stride
from firmware_sim.walks import foot
from firmware_sim.walks.full_body import quaternions
from tripcore import Walk
from tripcore.walk import Floats

Pattern = Literal["alternating", "step-to", "single", "turning"]
PATTERNS: tuple[Pattern, ...] = get_args(Pattern)
Footprints = tuple[int, Floats, Floats, Floats]  # the first fields of a Step, but for its times

RATE = 60  # Hz
TILT_TIME = 0.5  # s in which the trunk tilts to trigger a step
PROFILES = (  # the share of the way against the share of the time
    lambda x: x * x * (3 - 2 * x),
    lambda x: (1 - np.cos(np.pi * x)) / 2,
    lambda x: x**3 * (10 - 15 * x + 6 * x * x),
    lambda x: x - np.sin(2 * np.pi * x) / (2 * np.pi),
)


@dataclass(frozen=True)
class Gait:
    """One wearer in one device. Metres, seconds, radians."""

    pattern: Pattern = "alternating"
    length: float = 0.35  # of a step, from the other ankle
    swing: float = 1.2
    pauses: tuple[float, float] = (0.5, 2.0)  # the shortest and the longest
    height: float = 0.06  # of the sole in mid-swing
    spacing: float = 0.22  # between the ankles
    toe_out: float = 0.0
    unevenness: float = 0.04  # standard deviation of a step's length and time, as a share
    profile: int = 2  # of PROFILES
    rise_first: float = 0.0  # share of the swing at each end in which the foot only rises or sinks
    skew: float = 1.0  # above 1, the foot is highest late
    sharpness: float = 2.0  # of its arch
    pelvis_height: float = 0.95
    lean: float = math.radians(8)  # of the trunk, forward
    tilt: float = math.radians(4)  # ... and further, to trigger a step
    rocking: float = math.radians(3)
    noise: float = 0.001  # of the feed; 0 is encoders, which repeat exactly at rest

    @classmethod
    def drawn(cls, pattern: Pattern, random: np.random.Generator) -> Self:
        uniform = random.uniform
        longest = float(random.choice([0.0, uniform(0, 1.5), uniform(1.5, 5)], p=[0.2, 0.4, 0.4]))
        tilt = uniform(0, 7)
        return cls(
            pattern=pattern,
            length=uniform(0.15, 0.5),
            swing=uniform(0.8, 2.5),
            pauses=(longest * uniform(0, 0.6), longest),
            height=uniform(0.03, 0.10),
            spacing=uniform(0.16, 0.30),
            toe_out=math.radians(uniform(0, 8)),
            unevenness=uniform(0.01, 0.10),
            profile=int(random.integers(len(PROFILES))),
            rise_first=max(uniform(-0.15, 0.15), 0),
            skew=uniform(0.7, 1.25),
            sharpness=uniform(1, 2.5),
            pelvis_height=uniform(0.9, 1.0),
            lean=math.radians(uniform(0, 25 - tilt)),
            tilt=math.radians(tilt),
            rocking=math.radians(uniform(1, 6)),
            noise=float(random.choice([0, uniform(0.0002, 0.002)])),
        )


@dataclass(frozen=True)
class Step:
    foot: int  # 0 left, 1 right
    lifts: float  # s
    lands: float
    start: Floats  # x and y of the ankle, and the way that the foot heads
    end: Floats
    other: Floats  # the same of the planted foot
    height: float
    levels: tuple[float, float, float] = (0, 0, 0)  # z of the ground at `start`, `end` and `other`
    way: Floats | None = None  # in place of an arch: shares of the stride, and heights

    def plan(self) -> dict[str, float]:
        """As `plan_step` takes it."""
        heading = (self.start[2] + self.other[2]) / 2
        ahead = np.array([math.cos(heading), math.sin(heading)])
        return {
            "length": float((self.end - self.other)[:2] @ ahead),
            "width": float((self.end - self.start)[:2] @ [-ahead[1], ahead[0]]),
            "duration": self.lands - self.lifts,
            "clearance": self.height,
            "rise": self.levels[1] - self.levels[2],
        }


@dataclass(frozen=True)
class SteppedWalk:
    walk: Walk  # as it truly is, with no noise
    steps: list[Step]
    gait: Gait

    def strides(self) -> list[list[Stride]]:
        """The left foot's and the right's, as the generator made them."""
        found: list[list[Stride]] = [[], []]
        for step in self.steps:
            start, end = self.walk.t.searchsorted([step.lifts, step.lands]).tolist()
            found[step.foot].append(Stride(start, end, end))
        return found

    def fed(self, walk: Walk, seed: int) -> Walk:
        """`walk`, which is this one with a pose's errors, with the feed's noise too."""
        random = np.random.default_rng([seed, 3])
        names = ("left_ankle", "right_ankle", "left_toe", "right_toe", "pelvis")
        shape = (len(walk.t), 3)
        noisy = {n: getattr(walk, n) + random.normal(0, self.gait.noise, shape) for n in names}
        return replace(walk, **noisy)


def stepped_walk(
    gait: Gait, count: int, seed: int = 0, rests: Mapping[int, float] | None = None
) -> SteppedWalk:
    """`count` steps from standing at the origin, along +x. `rests` sets the pause, in seconds,
    before the steps of those numbers; number `count` is the standing at the end.
    """
    random = np.random.default_rng([seed, 4])
    footprints = itertools.islice(_footprints(gait, random), count)
    steps = timed(gait, footprints, random, rests or {})
    return walked(gait, steps, (rests or {}).get(count, 1.0))


def timed(
    gait: Gait,
    footprints: Iterable[Footprints],
    random: np.random.Generator,
    rests: Mapping[int, float],
) -> list[Step]:
    rests, steps = {0: 1.5, **rests}, list[Step]()
    for number, (side, start, end, other) in enumerate(footprints):
        pause = random.uniform(*gait.pauses)
        lifts = rests.get(number, pause) + (steps[-1].lands if steps else 0)
        swing, height = np.exp(gait.unevenness * random.standard_normal(2))
        steps.append(
            Step(side, lifts, lifts + gait.swing * swing, start, end, other, gait.height * height)
        )
    return steps


def walked(gait: Gait, steps: list[Step], rest: float = 1.0, level: float = 0.0) -> SteppedWalk:
    """From standing at the height `level`, to `rest` seconds after the last step."""
    t = np.arange(round((rest + (steps[-1].lands if steps else 0)) * RATE) + 2) / RATE
    return SteppedWalk(_body(t, gait, steps, level), steps, gait)


def standing(gait: Gait) -> Floats:
    return np.array([[0, gait.spacing / 2, 0], [0, -gait.spacing / 2, 0]])


def _moves(gait: Gait, random: np.random.Generator) -> Iterator[tuple[int, float, float]]:
    """The foot, how many steps' lengths it lands ahead of the other, and the wearer's turn."""
    side = int(random.integers(2))
    while True:
        if gait.pattern == "single":
            side = int(random.integers(2))
        for _ in range({"alternating": 100, "turning": 6}.get(gait.pattern, 1)):
            yield side, 1, 0
            side = 1 - side
        if gait.pattern != "alternating":
            yield side, 0, 0
            side = 1 - side
        if gait.pattern == "turning":
            side, turn = int(random.integers(2)), math.radians(random.uniform(15, 35))
            for _ in range(int(random.integers(2, 6))):
                yield side, 0, turn * (1 - 2 * side)
                yield 1 - side, 0, 0


def _footprints(gait: Gait, random: np.random.Generator) -> Iterator[Footprints]:
    feet, middle, heading = standing(gait), np.zeros(2), 0.0
    for side, lengths, turn in _moves(gait, random):
        longer, along, across, veer = gait.unevenness * random.standard_normal(4)
        heading += turn + 0.25 * veer * lengths
        ahead = np.array([math.cos(heading), math.sin(heading)])
        middle = middle + ahead * lengths * gait.length * (1 + longer)
        left = (0.5 - side) * gait.spacing + 0.12 * across
        spot = middle + ahead * 0.1 * along + left * np.array([-ahead[1], ahead[0]])
        start, feet[side] = feet[side].copy(), [*spot, heading]
        yield side, start, feet[side].copy(), feet[1 - side].copy()


def _swing(gait: Gait, step: Step, phase: Floats) -> tuple[Floats, Floats]:
    """The share of the stride, and the sole's height above its start."""
    if step.way is not None:
        gone, even = PROFILES[gait.profile](phase), np.linspace(0, 1, step.way.shape[1])
        return np.interp(gone, even, step.way[0]), np.interp(gone, even, step.way[1])
    carried = np.clip((phase - gait.rise_first) / (1 - 2 * gait.rise_first), 0, 1)
    share, arch = PROFILES[gait.profile](carried), np.sin(np.pi * phase**gait.skew)
    return share, step.height * arch**gait.sharpness + share * (step.levels[1] - step.levels[0])


def _body(t: Floats, gait: Gait, steps: list[Step], level: float) -> Walk:
    feet = np.repeat(standing(gait)[:, None], len(t), axis=1)
    lift, ground = np.full((2, 2, len(t)), level, float)
    tilt, rock = np.zeros((2, len(t)))
    for step in steps:
        rows = slice(int(t.searchsorted(step.lifts - TILT_TIME)), int(t.searchsorted(step.lands)))
        phase = np.clip((t[rows] - step.lifts) / (step.lands - step.lifts), 0, 1)
        share, height = _swing(gait, step, phase)
        feet[step.foot, rows] += np.outer(share, step.end - step.start)
        feet[step.foot, rows.stop :] = step.end
        lift[step.foot, rows] += height
        ground[step.foot, rows] += PROFILES[0](phase) * (step.levels[1] - step.levels[0])
        lift[step.foot, rows.stop :] = ground[step.foot, rows.stop :] = step.levels[1]
        knots = [step.lifts - TILT_TIME, step.lifts, step.lands]
        tilt[rows] += PROFILES[0](np.interp(t[rows], knots, [0, 1, 0]))
        rock[rows] += (1 - 2 * step.foot) * foot.arch(np.interp(t[rows], knots[::2], [0, 1]))

    flat, parts = np.zeros(len(t)), {}
    for side, name in enumerate(("left", "right")):
        yaw = feet[side, :, 2] + (1 - 2 * side) * gait.toe_out
        ankle = np.column_stack([feet[side, :, :2], foot.ANKLE_HEIGHT + lift[side]])
        parts[f"{name}_ankle"] = ankle
        parts[f"{name}_toe"] = ankle + foot.from_ankle(foot.TOE_MARKER, flat, yaw)
        parts[f"{name}_heel"] = ankle + foot.from_ankle(foot.HEEL_MARKER, flat, yaw)
        parts[f"{name}_rotation"] = quaternions(yaw, flat, flat)
    x, y, heading = feet.mean(axis=0).T
    shift = 0.8 * gait.rocking * rock  # m, over the planted foot
    z = gait.pelvis_height + 0.75 * ground.min(axis=0) + 0.25 * ground.max(axis=0)
    parts["pelvis"] = np.column_stack([x + shift * np.sin(heading), y - shift * np.cos(heading), z])
    parts["pelvis_rotation"] = quaternions(
        heading - 0.5 * gait.rocking * rock, -gait.lean - gait.tilt * tilt, gait.rocking * rock
    )
    name = f"{gait.pattern} gait"
    fields: dict[str, Any] = parts | {"belt_velocity": np.zeros((len(t), 2))}
    return Walk(t, **fields, name=name)
