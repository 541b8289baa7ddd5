"""Trials in which a recorded walker lifts a foot over a box: well clear of it, or not enough."""

from dataclasses import replace

import numpy as np

from firmware_sim.contact import SIDES, Truth
from firmware_sim.scenarios import placing
from firmware_sim.scenarios.trials import (
    FIRST_AT,
    STANDS_AFTER,
    STANDS_BEFORE,
    Obstacle,
    Subject,
    Trial,
    seeded_trial,
)
from firmware_sim.scene import Box
from firmware_sim.strides import Stride
from tripcore import Walk

SPACING = 3.0  # s between boxes
SIZES = ([0.03, 0.05, 0.02], [0.15, 0.12, 0.15])  # m, the least and the greatest
LIFTS = (0.03, 0.3)  # m more than usual, at the highest


def stepping_over_trial(subject: Subject, seed: int) -> Trial:
    trial, random = seeded_trial(subject, "empty", seed), np.random.default_rng([seed, 8])
    walk, truth, obstacles = trial.walk, Truth(trial.walk), []
    for slot in np.arange(FIRST_AT + random.uniform(1, 2), walk.t[-1] - 2, SPACING):
        foot = int(random.integers(2))
        t = placing.somewhere_in_stride(truth, slot, foot, random.uniform(0.3, 0.7))
        stride = next(each for each in truth.shoes[foot].strides if walk.t[each.end] >= t)
        walk = lifted(walk, foot, stride, random)
        shape = Box(0, 0, *random.uniform(*SIZES))
        box = placing.in_path(truth, t, foot, shape, (1 - 2 * foot) * random.uniform(0, 0.04))
        box = replace(box, appears_at=t - STANDS_BEFORE, vanishes_at=t + STANDS_AFTER)
        obstacles.append(Obstacle("box", box))
    return replace(trial, walk=walk, obstacles=obstacles, placement="stepped over")


def lifted(walk: Walk, foot: int, stride: Stride, random: np.random.Generator) -> Walk:
    """That swing with an arch added: pointed or flat on top, and highest early or late."""
    done = np.interp(np.arange(len(walk.t)), [stride.start, stride.landing + 3], [0, 1])
    arch = np.sin(np.pi * done ** random.uniform(0.75, 1.25)) ** 2
    flatness = random.uniform(0.1, 2.5)
    height = random.uniform(*LIFTS) * np.tanh(flatness * arch) / np.tanh(flatness)
    names = [f"{SIDES[foot]}_{part}" for part in ("ankle", "toe", "heel")]
    return replace(walk, **{n: getattr(walk, n) + np.outer(height, [0, 0, 1]) for n in names})
