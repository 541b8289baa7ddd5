"""What came of the demo's course. Contacts are the true shoe's, not the controller's opinion."""

from collections import Counter, deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from firmware_sim.contact import SIDES, Truth
from firmware_sim.live.course import DEPARTURE, STANDS_AFTER, STANDS_BEFORE, Obstacle
from firmware_sim.live.stage import Posture, Stage
from tripcore import Level, Walk
from tripcore.series import part_of

MEMORY = STANDS_BEFORE + STANDS_AFTER  # s


class _Shown(NamedTuple):
    t: float
    level: Level
    warned_since: float | None  # the start of the unbroken warning, if this is one


class Outcome:
    """Scores each box as it leaves the scene, and so keeps only the last seconds of the walk."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.postures: deque[Posture] = deque()
        self._shown: deque[_Shown] = deque()
        self._ahead = deque(stage.course)
        self._encounters: list[dict[str, Any]] = []
        self._levels: Counter[Level] = Counter()
        self._warnings = self._false_warnings = 0

    def add_posture(self, posture: Posture) -> None:
        self.postures.append(posture)
        self._score_until(posture.t - STANDS_AFTER)
        while self.postures[0].t < posture.t - MEMORY:
            self.postures.popleft()

    def add_level(self, t: float, level: Level) -> None:
        if not self._stage.walk.t[0] <= t < self._stage.walk.t[-1]:
            return
        since = self._shown[-1].warned_since if self._shown else None
        if level < Level.CAUTION:
            since = None
        elif since is None:
            since = t
            self._warnings += 1
            self._false_warnings += not any(
                each.placement.in_the_way and each.is_near(t) for each in self._stage.course
            )
        self._levels[level] += 1
        self._shown.append(_Shown(t, level, since))
        while self._shown[0].t < t - MEMORY:
            self._shown.popleft()

    def summary(self) -> dict[str, Any]:
        """Of the part that was walked, if the demo was cut short."""
        if self.postures:
            self._score_until(self.postures[-1].t - DEPARTURE)
        total = max(self._levels.total(), 1)
        return {
            "obstacles": self._encounters,
            "warnings": self._warnings,
            "false_warnings": self._false_warnings,
            "level_shares": {level.name.lower(): self._levels[level] / total for level in Level},
        }

    def _score_until(self, t: float) -> None:
        while self._ahead and self._ahead[0].time <= t:
            obstacle = self._ahead.popleft()
            if not any(obstacle.is_near(each.t) for each in self.postures):
                continue  # it went by while this process was suspended
            walked, whole = self._stage.as_walked(self.postures), self._stage.ground_walk
            first, last = whole.t.searchsorted(walked.t[[0, -1]])
            recorded = part_of(whole, slice(first, last + 1))
            self._encounters.append(
                _encounter(obstacle, Truth(recorded), Truth(walked), self._shown, whole.t[0])
            )


def _encounter(
    obstacle: Obstacle, recorded: Truth, walked: Truth, shown: Sequence[_Shown], start: float
) -> dict[str, Any]:
    """The lead of a contact that was avoided runs to when it would have been."""
    unaided, passage = recorded.passage(obstacle.box), walked.passage(obstacle.box)
    near = [each for each in shown if obstacle.is_near(each.t)]
    lead = None
    if passage.contact:
        before = [each.warned_since for each in shown if each.t < passage.time]
        if before and before[-1] is not None:
            lead = passage.time - before[-1]
    elif unaided.contact:
        warned = [each.t for each in near if each.level >= Level.CAUTION]
        if warned and warned[0] < unaided.time:
            lead = unaided.time - warned[0]
    warned_standing = None
    if obstacle.standing_from is not None:
        stood = [each for each in near if obstacle.standing_from <= each.t < obstacle.time]
        warned_standing = sum(each.level >= Level.CAUTION for each in stood) / max(len(stood), 1)
    return {
        "time": obstacle.time - float(start),
        "where": obstacle.placement.name,
        "height": obstacle.box.height,
        "exoskeleton": obstacle.placement.assisted,
        "level": max((each.level for each in near), default=Level.UNKNOWN).name.lower(),
        "lead": lead,
        "warned_standing": warned_standing,  # the share of the time
        "contact": passage.contact,
        "gap": passage.gap,
        "step_change": _step_change(obstacle, recorded.walk, walked.walk, SIDES[unaided.foot]),
    }


def _step_change(obstacle: Obstacle, recorded: Walk, walked: Walk, side: str) -> list[float]:
    """The foot's greatest departure from its recorded path by the box: ahead, left and up, m."""
    near = np.flatnonzero([obstacle.is_near(t) for t in walked.t])
    rows = recorded.t.searchsorted(walked.t[near])
    moved = getattr(walked, f"{side}_ankle")[near] - getattr(recorded, f"{side}_ankle")[rows]
    moved = moved[np.isfinite(moved[:, 0])]
    cos, sin = np.cos(obstacle.box.yaw), np.sin(obstacle.box.yaw)
    moved = (moved - moved[0] * [1, 1, 0]) @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
    return [float(max(axis, key=abs)) for axis in moved.T]
