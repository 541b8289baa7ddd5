"""Holds a run's verdicts against the truth."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from firmware_sim.camera import CameraPath
from firmware_sim.contact import Truth, distance_on_floor
from firmware_sim.scenarios.playing import Run
from firmware_sim.scenarios.trials import RATE, Obstacle
from firmware_sim.scene import Box
from tripcore import Level
from tripcore.series import runs

WIDE_MISS = 0.15  # m; a warning of what the shoe passes by this much is false
SAME_THING = 0.25  # m from an obstacle, within which a verdict's hazard is that obstacle
TRIP_LEAD = 0.1  # s
REACTION = 0.45  # s
STOP_LEAD = 0.55  # s: the exoskeleton's delay and a person's reaction
SETTLING = 3.0  # s after a start or a gap in the feed, which is not steady walking
PAUSE = 0.5  # s
BUSY = (1.5, 0.75)  # s before and after a contact or near miss, in which a warning is due to it
VIEW_RANGE = 3.0  # m
LONG_IN_VIEW = 4.0  # s

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Encounter:
    kind: str
    height: float  # m
    time: float  # s, of the contact or the nearest approach
    contact: bool
    gap: float  # m
    swing: str  # names the recorded swing, to count the distinct ones
    in_view: float  # s for which the camera had it in view before then
    lead: float  # s from the start of the unbroken warning; 0 with no warning
    noticed_after: float  # s from its appearance to the first warning of it; NaN with none
    trip_in_time: bool  # in the swing that hits, TRIP_LEAD or more before
    cautioned: bool  # at any time, or worse
    tripped: bool
    stopped: bool
    stopped_in_time: bool
    risk: float  # as the verdict gave it REACTION before


@dataclass(frozen=True)
class Score:
    walker: str
    has_shoes: bool
    speed: float  # m/s
    encounters: list[Encounter]
    free_steps: int  # with no contact or near miss about
    false_warnings: int
    steady_ticks: int
    unknown_ticks: int
    landing_errors: list[float]  # m, 300 ms before each landing


def score(run: Run, truth: Truth | None = None) -> Score:
    """`truth` is that of `run.walk`, if it is at hand."""
    truth = truth or Truth(run.walk)
    t, level = run.walk.t, run.log["level"]
    encounters = []
    founded, busy = np.zeros((2, len(t)), bool)
    for obstacle in run.trial.obstacles:
        if met := encounter_with(run, truth, obstacle):
            encounters.append(met)
            if met.gap < WIDE_MISS:
                founded |= _about(run, obstacle.box)
                busy |= (t > met.time - BUSY[0]) & (t < met.time + BUSY[1])

    warnings = zip(*runs(level >= Level.CAUTION), strict=True)
    stands = _stands(truth)  # the next step of someone who stands has no truth to be held against
    false_warnings = sum(not (stands[first] or founded[first:end].any()) for first, end in warnings)
    landings = np.array([stride.landing for shoe in truth.shoes for stride in shoe.strides])
    steady = _steady(truth) & ~stands
    return Score(
        walker=run.trial.subject.walker,
        has_shoes=run.trial.subject.has_shoes,
        speed=_speed(truth),
        encounters=encounters,
        free_steps=int(np.sum(~busy[landings] & (level[landings] != Level.UNKNOWN))),
        false_warnings=false_warnings,
        steady_ticks=int(steady.sum()),
        unknown_ticks=int(np.sum(level[steady] == Level.UNKNOWN)),
        landing_errors=_landing_errors(run, truth),
    )


def _about(run: Run, box: Box) -> Flags:
    """The verdicts whose hazard is that box."""
    there = (run.walk.t >= box.appears_at) & (run.walk.t < box.vanishes_at + 1)
    return there & (distance_on_floor(box, run.log["hazard"]) < SAME_THING)


def encounter_with(run: Run, truth: Truth, obstacle: Obstacle) -> Encounter | None:
    """None if no shoe came near it."""
    passage, about = truth.passage(obstacle.box), _about(run, obstacle.box)
    if math.isnan(passage.time):
        return None
    t, log, when = run.walk.t, run.log, passage.time
    last = max(int(t.searchsorted(when)) - 1, 0)  # the last verdict before it
    warned = about & (log["level"] >= Level.CAUTION)
    tripped = about & (log["level"] == Level.TRIP)
    stopped = about & log["stop"]
    # A warning that is under way may name another column of the map for a moment.
    unbroken = np.logical_and.accumulate(log["level"][last::-1] >= Level.CAUTION)[::-1]
    named = np.flatnonzero(warned[: last + 1] & unbroken)
    starts = t[[stride.start for stride in truth.shoes[passage.foot].strides]]
    number = max(int(starts.searchsorted(when, "right")) - 1, 0)
    in_swing = (t >= min(starts[number], when - TRIP_LEAD - 1 / RATE)) & (t <= when - TRIP_LEAD)
    return Encounter(
        kind=obstacle.kind,
        height=obstacle.box.height,
        time=when,
        contact=passage.contact,
        gap=passage.gap,
        swing=f"{run.walk.name} {passage.foot} {number}",
        in_view=_time_in_view(run, truth, obstacle.box, when),
        lead=when - float(t[named[0]]) if len(named) else 0.0,
        noticed_after=float(t[warned][0]) - obstacle.box.appears_at if warned.any() else math.nan,
        trip_in_time=bool(np.any(tripped & in_swing)),
        cautioned=bool(warned.any()),
        tripped=bool(tripped.any()),
        stopped=bool(stopped.any()),
        stopped_in_time=bool(np.any(stopped & (t <= when - STOP_LEAD))),
        risk=float(log["risk"][max(last - round(REACTION * RATE), 0)].max()),
    )


def _time_in_view(run: Run, truth: Truth, box: Box, until: float) -> float:
    """Counted up to LONG_IN_VIEW."""
    camera, lens = CameraPath(truth.walk, run.video.mount), run.video.intrinsics
    step, seen = 0.2, 0.0
    for t in np.arange(until - step, max(box.appears_at, 0), -step):
        if seen >= LONG_IN_VIEW:
            break
        pose = camera.pose(t)
        x, y, z = ([box.x, box.y, 0] - pose[:3, 3]) @ pose[:3, :3]
        if 0 < z < VIEW_RANGE:
            column, row = lens.cx + lens.fx * x / z, lens.cy + lens.fy * y / z
            seen += step * (0 <= column < lens.width and 0 <= row < lens.height)
    return round(seen, 3)


def _steady(truth: Truth) -> Flags:
    """From SETTLING after the first step, or after a gap, to the last step."""
    walk = truth.walk
    strides = [stride for shoe in truth.shoes for stride in shoe.strides]
    broken = np.isnan(walk.left_ankle[:, 0] + walk.right_ankle[:, 0])
    broken[: min(stride.start for stride in strides) + 1] = True
    broken[max(stride.end for stride in strides) :] = True
    return np.asarray(walk.t - np.maximum.accumulate(np.where(broken, walk.t, 0)) > SETTLING)


def _stands(truth: Truth) -> Flags:
    """Neither foot swings for PAUSE; with the step before, and the step after."""
    t, swinging = truth.walk.t, np.zeros(len(truth.walk.t), bool)
    for shoe in truth.shoes:
        for stride in shoe.strides:
            swinging[stride.start : stride.end + 1] = True
    stands = np.zeros(len(t), bool)
    for first, end in zip(*runs(~swinging), strict=True):
        if t[end - 1] - t[first] >= PAUSE:
            stands |= (t > t[first] - PAUSE) & (t < t[end - 1] + PAUSE)
    return stands


def _speed(truth: Truth) -> float:
    middle = (truth.walk.left_ankle + truth.walk.right_ankle)[:, :2] / 2
    return float(np.nanmedian(np.linalg.norm(middle[RATE:] - middle[:-RATE], axis=1)))


def _landing_errors(run: Run, truth: Truth) -> list[float]:
    before, after = round(0.3 * RATE), round(0.25 * RATE)
    errors = [
        math.dist(
            run.log["landing"][stride.landing - before, foot], ankle[stride.landing + after, :2]
        )
        for foot, ankle in enumerate((truth.walk.left_ankle, truth.walk.right_ankle))
        for stride in truth.shoes[foot].strides[1:]
        if stride.landing + after < len(ankle)
    ]
    return [error for error in errors if math.isfinite(error)]
