"""Seeded trials of an exoskeleton's wearer at kerbs, stairs, ramps, rugs and drops."""

import math
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from firmware_sim.rooms import Ramp, Stairs, Table
from firmware_sim.scenarios.trials import Subject, Trial, turned, turned_box
from firmware_sim.scene import Box, Scene
from firmware_sim.walks.climbing import HEEL, TIP, climbing_walk
from firmware_sim.walks.stepped import Gait, Step, SteppedWalk, stepped_walk, walked

Kind = Literal["step up", "step down", "stairs up", "stairs down", "ramp up", "ramp down"]
Fault = Literal["taller", "object"]
KINDS: tuple[Kind, ...] = get_args(Kind)

START = (2.0, 2.6)  # m from the wearer to the first edge
TALLER, OBJECT_HEIGHT = 0.04, 0.05
DEEP_DROP = -1.2
FURNISHED_STEPS = 30
LONGEST_PAUSE = 1.5  # s; a longer one shows nothing new


@dataclass(frozen=True)
class GroundTrial:
    trial: Trial
    stepped: SteppedWalk  # along +x, before the trial was turned
    ground: Stairs | Ramp | None = None
    last: Step | None = None  # the step that meets a hazard


def drawn_ground(kind: Kind, random: np.random.Generator) -> Stairs | Ramp:
    """A way down starts on a platform, and ends on the floor."""
    uniform, sign = random.uniform, 1 if kind.endswith("up") else -1
    x, y, width = uniform(*START), uniform(-0.1, 0.1), uniform(1.0, 2.5)
    if kind.startswith("ramp"):
        slope, length = sign * uniform(1 / 20, 1 / 6), uniform(1.5, 3)
        base = max(-slope * length, 0)
        return Ramp(x=x, y=y, width=width, slope=slope, length=length, base=base)
    flight = kind.startswith("stairs")
    rise, count = sign * uniform(0.09 if flight else 0.05, 0.2), 6 if flight else 1
    stairs = Stairs(x=x, y=y, width=width, rise=rise, count=count, base=max(-rise * count, 0))
    if not flight:
        return stairs
    nosing, risers = float(random.choice([0, 0.025])), random.random() < 0.75
    return replace(stairs, run=uniform(0.25, 0.35), nosing=nosing, risers=risers)


def taking(kind: Kind, seed: int, fault: Fault | None = None) -> GroundTrial:
    """Taken properly. With a `fault` on a tread, the walk ends with the step that meets it."""
    random = np.random.default_rng([seed, 8])
    gait, ground = _drawn_gait(random), drawn_ground(kind, random)
    stepped = climbing_walk(gait, ground, seed)
    if fault is None or not isinstance(ground, Stairs):
        return staged(stepped, _boxes_of(ground), seed, ground)
    edge = int(random.integers(2, ground.count - 1))
    level = ground.level(edge + 1)
    number = next(n for n, step in enumerate(stepped.steps) if math.isclose(step.levels[1], level))
    last = stepped.steps[number]
    boxes = _boxes_of(replace(ground, taller={edge: TALLER}) if fault == "taller" else ground)
    if fault == "object":
        x = last.end[0] + random.uniform(0, TIP - 0.03)
        y, (length, width) = (
            last.end[1] + random.uniform(-0.04, 0.04),
            random.uniform(0.05, 0.15, 2),
        )
        boxes.append(Box(x, y, length, width, OBJECT_HEIGHT, base=level))
    stepped = walked(gait, stepped.steps[: number + 1], 0, ground.base)
    return staged(stepped, boxes, seed, ground, last)


def blundering(kind: Kind | Literal["deep drop"], seed: int) -> GroundTrial:
    """On the level, up to the step that meets the edge, or has a third of its sole over it."""
    random = np.random.default_rng([seed, 9])
    gait, ground = (
        _drawn_gait(random),
        drawn_ground("step down" if kind == "deep drop" else kind, random),
    )
    assert isinstance(ground, Stairs)
    if kind == "deep drop":
        ground = replace(ground, rise=DEEP_DROP, base=-DEEP_DROP, landing=8, width=6)
    reach = TIP if ground.rise > 0 else TIP - (TIP - HEEL) / 3
    steps = climbing_walk(gait, Ramp(x=ground.x, slope=0, length=0, base=ground.base), seed).steps
    number = next(n for n, step in enumerate(steps) if step.end[0] + reach > ground.x)
    stepped = walked(gait, steps[: number + 1], 0, ground.base)
    return staged(stepped, _boxes_of(ground), seed, ground, steps[number])


def onto_a_rug(seed: int) -> GroundTrial:
    random = np.random.default_rng([seed, 10])
    gait, thickness = _drawn_gait(random), random.uniform(0.012, 0.02)
    rug = Stairs(
        x=random.uniform(*START), rise=thickness, width=random.uniform(1, 2.5), landing=2.5
    )
    # Nobody lifts a foot for a rug, so it is walked as a very short ramp.
    walk = Ramp(x=rug.x, slope=thickness / 0.01, length=0.01)
    return staged(climbing_walk(gait, walk, seed, after=rug.landing + 0.4), rug.boxes(), seed, rug)


def among_furniture(seed: int) -> GroundTrial:
    """Level floor. Boxes, tables and counters stand beside the way, and across its end."""
    random = np.random.default_rng([seed, 11])
    uniform = random.uniform
    stepped = stepped_walk(replace(_drawn_gait(random), unevenness=0.01), FURNISHED_STEPS, seed)
    end, boxes = stepped.steps[-1].end[0], []
    for x in [*uniform(0.5, end + 1, round(3 * end)), *uniform(end + 0.8, end + 2, 4)]:
        length, width = uniform(0.1, 0.9, 2)
        height = uniform(0.03, 0.45) if random.random() < 0.6 else uniform(0.7, 0.95)
        aside = uniform(0.4, 0.9) + math.hypot(length, width) / 2
        y = uniform(-0.5, 0.5) if x > end + 0.8 else aside * random.choice([-1, 1])
        x += math.hypot(length, width) / 2
        if height > 0.7 and random.random() < 0.5:
            boxes += Table(x=x - length / 2, y=y, width=width, length=length, top=height).boxes()
        else:
            boxes.append(Box(x, y, length, width, height, uniform(-0.5, 0.5)))
    return staged(stepped, boxes, seed)


def _drawn_gait(random: np.random.Generator) -> Gait:
    gait = Gait.drawn("alternating" if random.random() < 0.5 else "step-to", random)
    return replace(
        gait, pauses=(min(gait.pauses[0], LONGEST_PAUSE), min(gait.pauses[1], LONGEST_PAUSE))
    )


def _boxes_of(ground: Stairs | Ramp) -> list[Box]:
    return ground.boxes() + ground.platform()


def staged(
    stepped: SteppedWalk,
    boxes: list[Box],
    seed: int,
    ground: Stairs | Ramp | None = None,
    last: Step | None = None,
) -> GroundTrial:
    angle = np.random.default_rng([seed, 12]).uniform(0, 2 * math.pi)
    subject = Subject(stepped.walk, stepped.gait.pattern, has_shoes=True, profile=None)
    room = Scene([turned_box(box, angle) for box in boxes])
    trial = Trial(subject, turned(stepped.walk, angle), [], seed, stepped=stepped, room=room)
    return GroundTrial(trial, stepped, ground, last)
