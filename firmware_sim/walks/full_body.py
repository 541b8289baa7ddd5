"""Fills in what a recording lacks. Whatever is added here is synthetic."""

from dataclasses import replace
from typing import Any

import numpy as np

from firmware_sim.strides import strides
from firmware_sim.walks import foot
from firmware_sim.walks.frames import in_ground_frame
from tripcore import Walk
from tripcore.series import POINTS, arrays_of, filled
from tripcore.walk import Floats

SWAY = np.radians(3.0)
PELVIS_ABOVE_ANKLE = 0.88  # m
TOE_CLEARANCE = 0.012  # m that a made-up toe keeps in mid-swing


def with_full_body(walk: Walk) -> Walk:
    """Add toes, heels, a pelvis and their rotations, each only where the walk has none.

    Toes and heels follow `foot.pitch_curve`. A foot's rotation comes from its heel and toe, with
    no roll. The pelvis faces along the heading and sways by 3 degrees with each step.
    """
    t = walk.t
    ground = {name: filled(t, at) for name, at in arrays_of(in_ground_frame(walk), POINTS).items()}
    heading = _heading(t, ground)
    added: dict[str, Any] = {}
    for side in ("left", "right"):
        ankle, toe, heel = (getattr(walk, f"{side}_{part}") for part in ("ankle", "toe", "heel"))
        if toe is None and heel is None:
            pitch, yaw = _assumed_pitch(t, ground[f"{side}_ankle"]), heading
        else:
            along = (ankle if toe is None else toe) - (ankle if heel is None else heel)
            speed = np.hypot(*np.gradient(ground[f"{side}_ankle"][:, :2], t, axis=0).T)
            pitch, yaw = _measured_angles(along, speed)
        added[f"{side}_toe"] = ankle + foot.from_ankle(foot.TOE_MARKER, pitch, yaw)
        added[f"{side}_heel"] = ankle + foot.from_ankle(foot.HEEL_MARKER, pitch, yaw)
        added[f"{side}_rotation"] = quaternions(yaw, pitch, 0 * pitch)
    added["pelvis"] = _smoothed(t, filled(t, (walk.left_ankle + walk.right_ankle) / 2), 1.5)
    added["pelvis"][:, 2] = np.nanpercentile(walk.left_ankle[:, 2], 10) + PELVIS_ABOVE_ANKLE
    added["pelvis_rotation"] = _swaying(t, heading, ground["left_ankle"] - ground["right_ankle"])
    return replace(
        walk, **{name: new for name, new in added.items() if getattr(walk, name) is None}
    )


def _smoothed(t: Floats, values: Floats, seconds: float) -> Floats:
    """Columns averaged under a bell of this width. A steady slope is kept up to both ends."""
    half = min(int(seconds / 2 / np.median(np.diff(t))), len(t) - 1)
    bell = np.hanning(2 * half + 3)[1:-1]
    padded = np.pad(values, ((half, half), (0, 0)), "reflect", reflect_type="odd")
    return np.column_stack([np.convolve(each, bell / bell.sum(), "valid") for each in padded.T])


def _heading(t: Floats, ground: dict[str, Floats]) -> Floats:
    """The direction of travel in radians; while standing, that of the nearest walking."""
    middle = ground.get("pelvis", (ground["left_ankle"] + ground["right_ankle"]) / 2)[:, :2]
    velocity = np.gradient(middle, t, axis=0)
    # Near either end less than a stride is averaged, so there the heading is held.
    inner = np.minimum(t - t[0], t[-1] - t) >= min(0.6, 0.4 * (t[-1] - t[0]))
    velocity = _smoothed(t, velocity, 2.4)
    walking = inner & (np.hypot(*velocity.T) > 0.15)
    if not walking.any():
        across = np.mean(ground["left_ankle"] - ground["right_ankle"], axis=0)
        return np.full(len(t), np.arctan2(-across[0], across[1]))
    angle = np.unwrap(np.arctan2(velocity[walking, 1], velocity[walking, 0]))
    return np.asarray(np.interp(t, t[walking], angle))


def _assumed_pitch(t: Floats, ankle: Floats) -> Floats:
    """The pitch curve laid over each swing, but never so steep that the tip is in the floor."""
    pitch, clearance = np.zeros(len(t)), np.zeros(len(t))
    for swing in strides(t, ankle):
        first, last = swing.start, swing.end
        near = slice(max(0, 2 * first - last - 1), 2 * last + 2 - first)
        # The ankle swings from before toe-off until after the strike.
        phase = ((t[near] - t[first]) / (t[last] - t[first]) - 0.14) / 0.75
        length = np.linalg.norm(ankle[last, :2] - ankle[first, :2])
        pitch[near] += foot.pitch_curve(phase, np.full(len(phase), length))
        clearance[near] += TOE_CLEARANCE * foot.arch(phase)
    room = ankle[:, 2] - np.percentile(ankle[:, 2], 10) + foot.ANKLE_HEIGHT - clearance
    flat = np.arctan2(foot.ANKLE_HEIGHT, foot.SOLE_TIP[0])
    steepest = flat - np.arcsin(np.clip(room / np.hypot(*foot.SOLE_TIP), -1, 1))
    return np.asarray(np.maximum(pitch, steepest))


def _measured_angles(along: Floats, speed: Floats) -> tuple[Floats, Floats]:
    """Pitch and yaw of a line along the foot. Its slope while the foot is stillest is pitch 0."""
    pitch = np.arctan2(along[:, 2], np.hypot(along[:, 0], along[:, 1]))
    seen = np.isfinite(pitch)
    flat = np.median(pitch[seen & (speed <= np.percentile(speed[seen], 25))])
    return pitch - flat, np.arctan2(along[:, 1], along[:, 0])


def _swaying(t: Floats, heading: Floats, between_ankles: Floats) -> Floats:
    """Pitch goes to and fro with each step; roll and yaw go one way a step."""
    lead = between_ankles[:, 0] * np.cos(heading) + between_ankles[:, 1] * np.sin(heading)
    cycle = np.column_stack([lead, np.gradient(_smoothed(t, lead[:, None], 0.3)[:, 0], t)])
    # The least amplitudes, in m and m/s, let the sway die away when the wearer stands.
    amplitude = np.sqrt(np.maximum(2 * _smoothed(t, cycle**2, 2.4), np.square([0.1, 0.5])))
    sine, cosine = np.clip(cycle / amplitude, -1, 1).T
    nod = np.clip(2 * sine * cosine, -1, 1)
    return quaternions(heading - SWAY * sine, SWAY * nod, SWAY * cosine)


def quaternions(yaw: Floats, pitch_up: Floats, roll: Floats) -> Floats:
    halves = np.array([yaw, -pitch_up, roll]) / 2
    (cy, cp, cr), (sy, sp, sr) = np.cos(halves), np.sin(halves)
    w, x = cy * cp * cr + sy * sp * sr, cy * cp * sr - sy * sp * cr
    y, z = cy * sp * cr + sy * cp * sr, sy * cp * cr - cy * sp * sr
    return np.column_stack([w, x, y, z])
