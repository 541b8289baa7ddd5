"""Turns any format's Recording into a Walk: metres, seconds, z up, short gaps bridged."""

import logging
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bridge.labfiles import geometry
from bridge.labfiles.clock import sample_times
from bridge.labfiles.gaps import bridged
from bridge.labfiles.medians import middle
from bridge.labfiles.motion import planted_velocity
from bridge.labfiles.options import METRES_IN, Options
from bridge.labfiles.recording import Recording
from tripcore import InputError, Walk
from tripcore.series import filled, part_of
from tripcore.walk import Floats

LONGEST_GAP = 0.2  # s
FASTEST_RATE = 240.0  # Hz, the fastest feed that the controller takes


@dataclass(frozen=True)
class Reading:
    """A walk, and what was made of its file."""

    walk: Walk
    kind: str
    markers: dict[str, str]
    units: str
    up: str
    forward: str
    clock: str


def assemble(recording: Recording, options: Options, name: str) -> Reading:
    sources = dict(recording.sources)
    for side in ("left", "right"):
        if f"{side}_ankle" not in sources and not {f"{side}_toe", f"{side}_heel"} <= set(sources):
            raise InputError(f"the {side} ankle has no position in any sample")
    left, right, leg = geometry.body_samples(recording.points)
    foot = geometry.feet_of(recording.points)[0]
    if len(foot) < 2:
        raise InputError("it has one sample, and a walk needs more")
    t, clock = sample_times(recording.timing, foot, options.rate)
    units = geometry.find_unit(left, right, leg, recording.units, options.units)
    scale = METRES_IN[units]
    points = {key: bridged(t, at, LONGEST_GAP) for key, at in recording.points.items()}
    if scale != 1:
        points = {key: at * scale for key, at in points.items()}

    if recording.z_up and not (options.up or options.forward):
        up, forward, rotations = "+z", "+x", recording.rotations
    else:
        leg = None if leg is None else leg * scale
        up = options.up or geometry.find_up(left * scale, right * scale, leg)
        forward = options.forward or geometry.find_forward(t, points, up)
        turn = geometry.turning(up, forward)
        points = {key: at @ turn.T for key, at in points.items()}
        rotations = recording.rotations if (up, forward) == ("+z", "+x") else {}
    for side in ("left", "right"):
        if f"{side}_ankle" not in points:
            points[f"{side}_ankle"] = _ankle_between(points[f"{side}_heel"], points[f"{side}_toe"])
            sources[f"{side}_ankle"] = "estimated from the heel and the toe"

    fields: dict[str, Any] = {**points, **{k: _unit(t, q) for k, q in rotations.items()}}
    walk = Walk(t, **fields, name=name)
    if recording.belt is not None and recording.belt.ndim == 1:
        walk = replace(walk, belt_velocity=_belt(walk, recording.belt))
    elif (up, forward) == ("+z", "+x"):
        walk = replace(walk, belt_velocity=recording.belt)
    return Reading(_thinned(walk), recording.kind, sources, units, up, forward, clock)


def _ankle_between(heel: Floats, toe: Floats) -> Floats:
    """A quarter of the way from heel to toe, and 3 cm above that line."""
    along = toe - heel
    normal = np.cross(along, np.cross([0.0, 0.0, 1.0], along))
    length = np.maximum(np.linalg.norm(normal, axis=1, keepdims=True), 1e-12)
    return np.asarray(heel + along / 4 + 0.03 * normal / length)


def _unit(t: Floats, rotation: Floats) -> Floats:
    """Quaternions of length 1. A gap is NaN, and a short one holds the rotation before it."""
    length = np.sqrt(np.square(rotation) @ np.ones(4))
    good = np.abs(length - 1) < 0.5
    rotation = rotation / np.where(good, length, np.nan)[:, None]
    if good.all():
        return rotation
    last = np.maximum.accumulate(np.where(good, np.arange(len(t)), 0))
    return np.where((t - t[last] <= LONGEST_GAP)[:, None], rotation[last], np.nan)


def _belt(walk: Walk, speed: Floats) -> Floats | None:
    """A column of belt speeds has no direction and may be in any unit: the feet must agree."""
    shown = planted_velocity(walk.t, walk.left_ankle, walk.right_ankle)
    speed = np.abs(filled(walk.t, speed[:, None])[:, 0])
    recorded, felt = float(np.median(speed)), float(np.hypot(*shown))
    if not abs(recorded - felt) <= 0.1 + 0.25 * felt:
        logging.getLogger(__name__).warning(
            "the belt speed in the file, %.2f m/s, is ignored: the feet show %.2f", recorded, felt
        )
        return None
    along = int(abs(shown[1]) > abs(shown[0]))
    nearest = np.eye(2)[along] * (np.sign(shown[along]) or -1.0)
    return np.outer(speed, nearest if nearest @ shown >= 0.99 * felt else shown / felt)


def _thinned(walk: Walk) -> Walk:
    step = math.ceil(1 / float(middle(np.diff(walk.t))) / FASTEST_RATE - 0.02)
    return walk if step < 2 or len(walk.t) <= step else part_of(walk, slice(None, None, step))
