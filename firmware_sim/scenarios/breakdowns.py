"""Inputs that die or lie while the wearer walks on."""

import math
from collections import deque
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from firmware_sim.xsens_computer import Sample
from tripcore.series import POINTS
from tripcore.walk import Floats

Item = TypeVar("Item")
Depth = NDArray[np.uint16]
EVERYTHING = ("left", "right", "pelvis")


@dataclass(frozen=True)
class Breakdown:
    """From `start` to `end`, in seconds. Angles are degrees, anticlockwise seen from above."""

    start: float = math.inf
    end: float = math.inf
    stuck: tuple[str, ...] = ()  # the parts of the feed whose names begin so
    loop: int = 1  # their last so many samples come round again, with
    noise: float = 0.0  # m
    pose_stuck: bool = False  # the one that is given with each frame, as from markers
    knock: float = 0.0  # of the camera on its mount
    heading: float = 0.0  # error of the pelvis, and
    aside: float = 0.0  # m to its left
    frames: int = 0  # the camera's last so many come round again
    exact_depth: bool = False  # it has no noise

    def during(self, start: float, end: float = math.inf) -> "Breakdown":
        return replace(self, start=start, end=end)

    def drawn(self, random: np.random.Generator) -> "Breakdown":
        """The same to either side, and with a knock of any size from 20 to 30 degrees."""
        side = random.choice([-1, 1])
        mirror = {"left": "right", "right": "left"} if side < 0 else {}
        return replace(
            self,
            stuck=tuple(mirror.get(part, part) for part in self.stuck),
            knock=side * np.sign(self.knock) * random.uniform(20, 30),
            heading=side * self.heading,
            aside=side * self.aside,
        )


BREAKDOWNS = {
    "feed sticks": Breakdown(stuck=EVERYTHING, pose_stuck=True),
    "feed sticks, with noise": Breakdown(stuck=EVERYTHING, noise=0.001, pose_stuck=True),
    "feed loops": Breakdown(stuck=EVERYTHING, loop=2, pose_stuck=True),
    "feet stick, with noise": Breakdown(stuck=("left", "right"), noise=0.001),
    "one foot sticks": Breakdown(stuck=("left",)),
    "one foot sticks, with noise": Breakdown(stuck=("right",), noise=0.0001),
    "pose sticks": Breakdown(stuck=("pelvis",), pose_stuck=True),
    "camera knocked": Breakdown(knock=25),
    "heading off": Breakdown(heading=-20),
    "pelvis aside": Breakdown(aside=0.2),
    "exact frame repeats": Breakdown(frames=1, exact_depth=True),
    "two frames alternate": Breakdown(frames=2),
}


class Saboteur:
    """Applies a breakdown to one run's inputs, which must come in order."""

    def __init__(self, breakdown: Breakdown, seed: int) -> None:
        self._breakdown, self._random = breakdown, np.random.default_rng([seed, 6])
        self._samples: deque[Sample] = deque(maxlen=breakdown.loop)
        self._poses: deque[Floats] = deque(maxlen=1)
        self._frames: deque[Depth] = deque(maxlen=max(breakdown.frames, 1))

    def sample(self, t: float, sample: Sample) -> Sample:
        fault = self._breakdown
        held = self._replayed(t, self._samples, sample)
        if not self._is_on(t):
            return sample
        sample = sample | {name: held[name] for name in sample if name.startswith(fault.stuck)}
        for name in POINTS:
            if name in sample and name.startswith(fault.stuck):
                sample[name] = sample[name] + self._random.normal(0, fault.noise, 3)
        if fault.heading or fault.aside:
            turn = Rotation.from_quat(sample["pelvis_rotation"], scalar_first=True)
            sample["pelvis"] = sample["pelvis"] + turn.apply([0, fault.aside, 0])
            turn = _about_z(fault.heading) * turn
            sample["pelvis_rotation"] = turn.as_quat(scalar_first=True)
        return sample

    def true_pose(self, t: float, pose: Floats) -> Floats:
        return _turned(pose, self._breakdown.knock) if self._is_on(t) else pose

    def frame(self, t: float, depth: Depth, pose: Floats) -> tuple[Depth, Floats]:
        """With the pose that would be given beside it."""
        fault = self._breakdown
        if fault.pose_stuck:
            pose = self._replayed(t, self._poses, pose)
        if self._is_on(t):
            pose = _turned(pose, fault.heading).copy()
            pose[:2, 3] -= fault.aside * pose[:2, 0]  # the camera's x is to its right
        return self._replayed(t, self._frames, depth) if fault.frames else depth, pose

    def _is_on(self, t: float) -> bool:
        return self._breakdown.start <= t < self._breakdown.end

    def _replayed(self, t: float, kept: deque[Item], item: Item) -> Item:
        kept.append(kept[0] if self._is_on(t) and kept else item)
        return kept[-1]


def _about_z(degrees: float) -> Rotation:
    return Rotation.from_euler("z", degrees, degrees=True)


def _turned(pose: Floats, degrees: float) -> Floats:
    if degrees:
        pose = pose.copy()
        pose[:3, :3] = _about_z(degrees).as_matrix() @ pose[:3, :3]
    return pose
