"""Seeded trials: one walk each, with obstacles along it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from bridge.labfiles.motion import belt_velocity
from firmware_sim.contact import Truth
from firmware_sim.scenarios import placing
from firmware_sim.scenarios.breakdowns import Breakdown
from firmware_sim.scene import Box, Scene
from firmware_sim.walks import in_ground_frame, resampled, with_full_body
from firmware_sim.walks.stepped import SteppedWalk
from tripcore import InputError, Walk
from tripcore.gait.profile import Profile
from tripcore.series import POINTS, ROTATIONS, arrays_of

Placement = Literal["in path", "near", "far", "empty", "late", "advised"]

RATE = 60  # Hz
FIRST_AT = 4.0  # s into the walk, by which the ground under the feet has been seen
# Seconds from one obstacle to the next, so that one's warning or advice is over before the next.
SPACING = {"in path": 4.0, "near": 3.5, "far": 2.5, "late": 4.0, "advised": 8.0}
GAPS = {"near": (0.0, 0.19), "far": (0.17, 0.45)}  # m aimed at; the truth says what they were
LATE = (0.3, 1.0)  # s before the shoe gets there
STANDS_BEFORE, STANDS_AFTER = 6.0, 2.5  # s, so that a walk can come back the same way
KIND_SHARES = {"box": 0.4, "threshold": 0.15, "cable": 0.15, "kerb": 0.15, "hole": 0.15}


@dataclass(frozen=True)
class Subject:
    """A recording made ready for the simulator."""

    walk: Walk  # at RATE, with every part of the body
    walker: str
    has_shoes: bool  # its toes and heels were recorded
    profile: Profile | None  # None: the prior that ships

    @classmethod
    def of(cls, walk: Walk, walker: str = "", profile: Profile | None = None) -> "Subject":
        has_shoes = walk.left_toe is not None and walk.left_heel is not None
        whole = with_full_body(resampled(walk, RATE))
        whole = replace(whole, t=whole.t - whole.t[0], belt_velocity=belt_velocity(whole))
        if not all(shoe.strides for shoe in Truth(whole).shoes):
            raise InputError(f"{walk.name or 'the walk'} has no step of each foot")
        return cls(whole, walker or walk.name, has_shoes, profile)


@dataclass(frozen=True)
class Obstacle:
    kind: str
    box: Box


@dataclass(frozen=True)
class Trial:
    subject: Subject
    walk: Walk  # as it is fed: on the belt, or overground in any direction
    obstacles: list[Obstacle]
    seed: int  # of the camera's noise and the pose's errors
    placement: str = "scene"
    stepped: SteppedWalk | None = None  # an exoskeleton's gait, of which `walk` is a turned part
    breakdown: Breakdown = field(default_factory=Breakdown)
    room: Scene = field(default_factory=Scene)  # what is there besides the obstacles


def seeded_trial(subject: Subject, placement: Placement, seed: int, on_belt: bool = False) -> Trial:
    """Unless `on_belt`, half of a treadmill walk's trials are played overground."""
    random = np.random.default_rng([seed, 2])
    walk = subject.walk
    if not (np.any(belt_velocity(walk)) and (on_belt or random.random() < 0.5)):
        walk = turned(in_ground_frame(walk), random.uniform(0, 2 * math.pi))
    obstacles = [] if placement == "empty" else list(_along(Truth(walk), placement, random))
    return Trial(subject, walk, obstacles, seed, placement)


def turned(walk: Walk, angle: float) -> Walk:
    """An overground walk, turned about the origin."""
    cos, sin = math.cos(angle), math.sin(angle)
    turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
    fields: dict[str, Any] = {name: at @ turn for name, at in arrays_of(walk, POINTS).items()}
    for name, rotation in arrays_of(walk, ROTATIONS).items():
        times_k = rotation[:, ::-1] * [-1, -1, 1, 1]
        fields[name] = math.cos(angle / 2) * rotation + math.sin(angle / 2) * times_k
    return replace(walk, **fields)


def turned_box(box: Box, angle: float) -> Box:
    cos, sin = math.cos(angle), math.sin(angle)
    x, y = box.x * cos - box.y * sin, box.x * sin + box.y * cos
    return replace(box, x=x, y=y, yaw=box.yaw + angle)


def _along(truth: Truth, placement: Placement, random: np.random.Generator) -> Iterator[Obstacle]:
    spacing, times = SPACING[placement], truth.walk.t
    start = min(times[shoe.strides[0].start] for shoe in truth.shoes) + FIRST_AT
    end = max(times[shoe.strides[-1].end] for shoe in truth.shoes) - 1.5
    placed: list[Box] = []
    for slot in np.arange(start + random.uniform(0, spacing / 2), end, spacing):
        kind = str(random.choice(list(KIND_SHARES), p=list(KIND_SHARES.values())))
        shape = placing.random_shape(kind, random)
        foot = int(random.integers(2))
        t = placing.somewhere_in_stride(truth, slot, foot, random.random())
        if placement in GAPS:
            box = placing.beside_path(truth, t, foot, shape, random.uniform(*GAPS[placement]))
        else:
            reach = placing.half_across(shape) if kind in ("box", "hole") else 0.15
            box = placing.in_path(truth, t, foot, shape, random.uniform(-reach, reach))
        box = replace(box, appears_at=t - STANDS_BEFORE, vanishes_at=t + STANDS_AFTER)
        if placement == "late":
            box = replace(box, appears_at=truth.passage(box).time - random.uniform(*LATE))
        if math.isfinite(box.appears_at) and not any(_crowded(box, other) for other in placed):
            placed.append(box)
            yield Obstacle(kind, box)


def _crowded(box: Box, earlier: Box) -> bool:
    """In a turn, two obstacles could be taken for one."""
    near = math.hypot(box.x - earlier.x, box.y - earlier.y) < 1.0
    return near and box.appears_at < earlier.vanishes_at + STANDS_BEFORE
