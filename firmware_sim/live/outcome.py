"""What came of the demo's course. Contacts are the true shoe's, not the controller's opinion."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from firmware_sim.contact import SIDES, Truth
from firmware_sim.live.course import DEPARTURE, Obstacle
from firmware_sim.live.stage import Heard, Posture, Stage
from tripcore import Level, Walk


def outcome(stage: Stage, postures: Sequence[Posture], heard: Sequence[Heard]) -> dict[str, Any]:
    """Of the part that was walked, if the demo was cut short."""
    end = postures[-1].t if postures else -np.inf
    heard = [each for each in heard if stage.walk.t[0] <= each.t < end]
    met = [obstacle for obstacle in stage.course if obstacle.time + DEPARTURE <= end]
    obstacles = []
    if met:
        walked = stage.as_walked(postures)
        truths = Truth(stage.ground_walk), Truth(walked)
        obstacles = [_encounter(obstacle, *truths, heard) for obstacle in met]
    hazards = [each for each in stage.course if each.placement.in_the_way]
    starts = _warning_starts(heard)
    levels = [each.reading.level for each in heard]
    return {
        "obstacles": obstacles,
        "warnings": len(starts),
        "false_warnings": sum(not any(each.is_near(t) for each in hazards) for t in starts),
        "level_shares": {
            level.name.lower(): levels.count(level) / max(len(levels), 1) for level in Level
        },
    }


def _warning_starts(heard: Sequence[Heard]) -> list[float]:
    warned = [each.reading.level >= Level.CAUTION for each in heard]
    before = [False, *warned]
    return [each.t for each, now, was in zip(heard, warned, before, strict=False) if now > was]


def _encounter(
    obstacle: Obstacle, recorded: Truth, walked: Truth, heard: Sequence[Heard]
) -> dict[str, Any]:
    """The lead of a contact that was avoided runs to when it would have been."""
    unaided, passage = recorded.passage(obstacle.box), walked.passage(obstacle.box)
    near = [each for each in heard if obstacle.is_near(each.t)]
    lead = None
    if passage.contact:
        before = [each for each in heard if each.t < passage.time]
        if before and before[-1].reading.level >= Level.CAUTION:
            lead = passage.time - _warning_starts(before)[-1]
    elif unaided.contact and (starts := _warning_starts(near)) and starts[0] < unaided.time:
        lead = unaided.time - starts[0]
    return {
        "time": obstacle.time - float(recorded.walk.t[0]),
        "where": obstacle.placement.name,
        "height": obstacle.box.height,
        "exoskeleton": obstacle.placement.assisted,
        "level": max((each.reading.level for each in near), default=Level.UNKNOWN).name.lower(),
        "lead": lead,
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
