"""Seeded trials on an exoskeleton's gait, each a short walk with at most one obstacle."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from firmware_sim.contact import Truth
from firmware_sim.scenarios import placing
from firmware_sim.scenarios.trials import Obstacle, Subject, Trial, turned, turned_box
from firmware_sim.scene import Box
from firmware_sim.walks.stepped import Gait, Pattern, Step, SteppedWalk, stepped_walk
from tripcore.series import part_of

Situation = Literal["box", "low", "standing", "switched on", "empty", "wall"]

TOE = 0.17  # m from the ankle to the shoe's tip
IN_VIEW_FROM = 0.75  # m that the wearer walks before the step that meets an obstacle
STANDING_GAPS = (0.10, 0.30)  # m from the toes
WALL_GAP = 0.8
LONG_REST, LONG_RESTS = 60.0, 0.03  # s, and their share of the stands
EMPTY_STEPS = 30
AFTER_CONTACT = 0.1  # s


def stepping_trial(pattern: Pattern, situation: Situation, seed: int) -> Trial:
    """Unless the floor is empty or ends at a wall, it ends with a contact."""
    random = np.random.default_rng([seed, 5])
    while True:
        gait = Gait.drawn(pattern, random)
        stepped, obstacles = _staged(gait, situation, random, seed)
        walk = stepped.walk
        if situation in ("empty", "wall"):
            break
        passage = Truth(walk, stepped.strides()).passage(obstacles[0].box)
        if passage.contact and passage.time > stepped.steps[0].lifts:
            walk = part_of(walk, slice(int(walk.t.searchsorted(passage.time + AFTER_CONTACT))))
            break
    angle = random.uniform(0, 2 * math.pi)
    obstacles = [replace(each, box=turned_box(each.box, angle)) for each in obstacles]
    subject = Subject(walk, pattern, has_shoes=True, profile=None)
    return Trial(subject, turned(walk, angle), obstacles, seed, situation, stepped)


def _staged(
    gait: Gait, situation: Situation, random: np.random.Generator, seed: int
) -> tuple[SteppedWalk, list[Obstacle]]:
    if situation == "empty":
        return stepped_walk(gait, EMPTY_STEPS, seed), []
    if situation == "wall":
        straight = "alternating" if gait.pattern == "turning" else gait.pattern
        gait = replace(gait, length=0.35, pattern=straight)
    number = 0 if situation == "switched on" else _first_step_in_view(gait, random, seed)
    if situation in ("box", "low"):
        stepped = stepped_walk(gait, number + 1, seed)
        kind = "box" if situation == "box" else str(random.choice(["threshold", "cable", "hole"]))
        shape = placing.random_shape(kind, random)
        if kind == "box":
            shape = replace(shape, height=random.uniform(0.08, 0.3))
        step = stepped.steps[-1]
        reach = placing.half_across(shape) if kind in ("box", "hole") else 0.15
        way = random.random() * math.dist(step.start[:2], step.end[:2])
        box = _before(step.start, shape, way, random.uniform(-reach, reach))
        return stepped, [Obstacle(kind, box)]

    rest = LONG_REST if random.random() < LONG_RESTS else random.uniform(2, 8)
    stepped = stepped_walk(gait, number + 1, seed, {number: rest})
    step = stepped.steps[-1]
    leading = max(step.start, step.other, key=lambda foot: _ahead(foot, step))
    if situation == "wall":
        wall = _before(leading, Box(0, 0, 0.1, 2, 1.2), WALL_GAP, 0)
        return stepped, [Obstacle("wall", wall)]
    kind, shape = "box", Box(0, 0, *random.uniform([0.1, 0.6, 0.08], [0.3, 1.2, 0.2]).tolist())
    if random.random() < 0.5:
        kind, shape = "drop", Box(0, 0, 2, 3, -random.uniform(0.08, 0.4))
    gaps = (0.02, 0.12) if situation == "switched on" else STANDING_GAPS
    return stepped, [Obstacle(kind, _before(leading, shape, random.uniform(*gaps), 0))]


def _first_step_in_view(gait: Gait, random: np.random.Generator, seed: int) -> int:
    """Its number. In the turning pattern, it is in the turn or just after it."""
    steps = stepped_walk(replace(gait, pauses=(0, 0), swing=0.1), EMPTY_STEPS, seed).steps
    if gait.pattern == "turning":
        onward = next(n for n, step in enumerate(steps) if n > 6 and step.plan()["length"] > 0.13)
        return onward + int(random.integers(2))
    far = next(n for n, step in enumerate(steps) if step.start[0] > IN_VIEW_FROM)
    return far + int(random.integers(2))


def _ahead(foot: np.ndarray, step: Step) -> float:
    return float(foot[0] * math.cos(step.start[2]) + foot[1] * math.sin(step.start[2]))


def _before(foot: np.ndarray, shape: Box, gap: float, left: float) -> Box:
    """`shape` with its near side about `gap` ahead of that foot's tip."""
    x, y, heading = foot.tolist()
    ahead, cos, sin = TOE + gap + shape.length / 2, math.cos(heading), math.sin(heading)
    x, y = x + ahead * cos - left * sin, y + ahead * sin + left * cos
    return replace(shape, x=x, y=y, yaw=shape.yaw + heading)
