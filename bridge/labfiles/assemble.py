"""Turns any format's Recording into a Walk: metres, seconds, z up, short gaps bridged."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.labfiles import geometry
from bridge.labfiles.clock import sample_times
from bridge.labfiles.faults import Fault
from bridge.labfiles.gaps import bridged, held
from bridge.labfiles.medians import middle
from bridge.labfiles.motion import planted_velocity
from bridge.labfiles.options import METRES_IN, Options
from bridge.labfiles.recording import Recording
from tripcore import InputError, Walk
from tripcore.series import filled, part_of, seen
from tripcore.walk import Floats

LONGEST_GAP = 0.2  # s
FASTEST_RATE = 240.0  # Hz, the fastest feed that the controller takes
SKIP = 1.9  # usual periods between two samples; less is jitter
Flags = NDArray[np.bool_]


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
    bridged: dict[str, float]  # the share of each point's samples that were filled in
    faults: list[Fault]


def assemble(recording: Recording, options: Options, name: str) -> Reading:
    body = recording.body
    sources, faults = dict(body.sources), [*recording.faults, *body.faults]
    for side in ("left", "right"):
        if f"{side}_ankle" not in sources and not {f"{side}_toe", f"{side}_heel"} <= set(sources):
            raise InputError(f"the {side} ankle has no position in any sample")
    left, right, leg = geometry.body_samples(body.points)
    foot = geometry.feet_of(body.points)[0]
    if len(foot) < 2:
        raise InputError("it has one sample, and a walk needs more")
    t, clock = sample_times(recording.timing, foot, options.rate)
    units = geometry.find_unit(left, right, leg, recording.units, options.units)
    scale = METRES_IN[units]
    if not options.units and recording.units not in (None, units):
        faults.append(
            Fault(f"it says {recording.units}, but by the body's size is read as {units}")
        )
    points, filled_in, gaps = _mended(t, body.points, scale)
    faults += gaps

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
            filled_in[f"{side}_ankle"] = filled_in[f"{side}_heel"] | filled_in[f"{side}_toe"]

    fields: dict[str, Any] = {**points, **{k: _unit(t, q) for k, q in rotations.items()}}
    walk = Walk(
        t, **fields, name=name, person=(body.subject or recording.person).strip(),
        activity=recording.activity.strip(), source_rate=recording.source_rate,
    )  # fmt: skip
    if recording.belt is not None and recording.belt.ndim == 1:
        walk = replace(walk, belt_velocity=_belt(walk, recording.belt, faults))
    elif (up, forward) == ("+z", "+x"):
        walk = replace(walk, belt_velocity=recording.belt)
    shares = {key: int(np.count_nonzero(flags)) / len(t) for key, flags in filled_in.items()}
    faults += _skipped_time(t)
    return Reading(
        _thinned(walk), recording.kind, sources, units, up, forward, clock, shares, faults
    )


def _mended(
    t: Floats, recorded: Mapping[str, Floats], scale: float
) -> tuple[dict[str, Floats], dict[str, Flags], list[Fault]]:
    """The points in metres with short gaps bridged, the samples so filled in, and the faults."""
    points, repeats, filled_in, missing = {}, {}, {}, {}
    for key, position in recorded.items():
        at = position if scale == 1 else position * scale
        repeats[key] = held(t, at)
        if repeats[key].any():
            at = np.where(repeats[key][:, None], np.nan, at)
        points[key] = bridged(t, at, LONGEST_GAP)
        missing[key] = ~seen(points[key])
        filled_in[key] = missing[key] if points[key] is at else ~seen(at) & ~missing[key]
    faults = [
        *_fault("a lost marker holds its last value, which is read as a gap", repeats),
        *_fault("short gaps are bridged", filled_in),
        *_fault("positions are missing", missing),
    ]
    return points, filled_in, faults


def _fault(cause: str, samples: Mapping[str, Flags]) -> Iterator[Fault]:
    if struck := {key: flags for key, flags in samples.items() if flags.any()}:
        names = ", ".join(struck).replace("_", " ")
        yield Fault(f"{cause}: {names}", float(np.any(list(struck.values()), axis=0).mean()))


def _skipped_time(t: Floats) -> Iterator[Fault]:
    periods = np.diff(t)
    usual = float(middle(periods))
    if skipped := float(np.sum(periods[periods > SKIP * usual] - usual)):
        yield Fault("its clock skips samples", skipped / float(t[-1] - t[0]))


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


def _belt(walk: Walk, speed: Floats, faults: list[Fault]) -> Floats | None:
    """A column of belt speeds has no direction and may be in any unit: the feet must agree."""
    shown = planted_velocity(walk.t, walk.left_ankle, walk.right_ankle)
    speed = np.abs(filled(walk.t, speed[:, None])[:, 0])
    recorded, felt = float(np.median(speed)), float(np.hypot(*shown))
    if not abs(recorded - felt) <= 0.1 + 0.25 * felt:
        cause = f"its belt speed, {recorded:.2f} m/s, is ignored: the feet show {felt:.2f}"
        faults.append(Fault(cause))
        return None
    along = int(abs(shown[1]) > abs(shown[0]))
    nearest = np.eye(2)[along] * (np.sign(shown[along]) or -1.0)
    return np.outer(speed, nearest if nearest @ shown >= 0.99 * felt else shown / felt)


def _thinned(walk: Walk) -> Walk:
    step = math.ceil(1 / float(middle(np.diff(walk.t))) / FASTEST_RATE - 0.02)
    return walk if step < 2 or len(walk.t) <= step else part_of(walk, slice(None, None, step))
