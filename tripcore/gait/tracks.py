"""Walks in the form that is easy to bend: even 60 Hz, ground frame, the shoe as two angles."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tripcore.gait.bodies import bodies_of
from tripcore.gait.ground_frame import GroundFrame
from tripcore.gait.layouts import SAMPLE
from tripcore.gait.playback import to_ground
from tripcore.walk import Floats, Walk

RATE = 60
X, Y, Z, PITCH, YAW, TOE, ASSISTED, PELVIS_X, PELVIS_Y, PELVIS_Z, FACING = CHANNELS = range(11)
HAS_SHOE, HAS_PELVIS, HAS_FACING = 0b0011, 0b0100, 0b1000  # bits of Body.has
LONGEST_GAP = 0.11  # s that a track may bridge


@dataclass(frozen=True)
class Track:
    """`values` is (samples, foot, channel). Heights and pitch are 0 where the foot usually lies.

    Both feet carry the pelvis. A channel that `has` lacks is 0.
    """

    values: Floats
    has: int

    def samples(self) -> NDArray[Any]:
        values, samples = self.values, np.zeros(len(self.values), SAMPLE)
        samples["assisted"], bodies = values[..., ASSISTED] > 0.5, samples["body"]
        bodies["time"] = np.arange(len(values)) / RATE
        bodies["ankle"] = values[..., :3]
        bodies["toe"][..., 2] = values[..., TOE]
        bodies["pelvis"] = values[:, 0, PELVIS_X:FACING]
        facing = np.exp(0.5j * values[:, 0, FACING])
        bodies["pelvis_rotation"][:, ::3] = np.column_stack([facing.real, facing.imag])
        tilt, turn = np.exp(0.5j * values[..., PITCH]), np.exp(0.5j * values[..., YAW])
        bodies["foot_rotation"] = np.stack(
            [turn.real * tilt.real, turn.imag * tilt.imag, -turn.real * tilt.imag,
             turn.imag * tilt.real],
            axis=-1,
        )  # fmt: skip
        bodies["has"] = self.has
        return samples


def grounded(walk: Walk) -> NDArray[Any]:
    """A walk's bodies in the ground frame, from when the belt's speed is first known."""
    bodies, velocities, _ = to_ground(GroundFrame(), bodies_of(walk))
    start = np.argmax(velocities[: RATE * 2].any(axis=1)) if len(bodies) else 0
    return bodies[start:]


def tracks_of(walk: Walk) -> list[Track]:
    """One track for each stretch of a second or more without a long gap."""
    from scipy.interpolate import CubicSpline

    bodies = grounded(replace(walk, left_rotation=None, right_rotation=None))
    values = np.zeros((len(bodies), 2, len(CHANNELS)))
    values[..., :3] = bodies["ankle"]
    values[..., TOE] = np.where(bodies["has"][:, None] & 1, bodies["toe"][..., 2], np.nan)
    rows = np.searchsorted(walk.t, bodies["time"])
    values[..., PITCH:TOE] = _shoe_angles(walk)[rows]
    values[..., PELVIS_X:FACING] = bodies["pelvis"][:, None]
    values[..., FACING] = _angles(_x_axes(walk.pelvis_rotation, len(walk.t)))[rows, 1:]
    values[bodies["has"] & HAS_PELVIS == 0, :, PELVIS_X:] = np.nan

    tracks = []
    breaks = np.flatnonzero(np.diff(bodies["time"]) > LONGEST_GAP) + 1
    for times, part in zip(np.split(bodies["time"], breaks), np.split(values, breaks), strict=True):
        if len(times) < 4 or times[-1] - times[0] < 1:
            continue
        has = HAS_SHOE * np.isfinite(part[..., PITCH:PELVIS_X]).all()
        has |= HAS_PELVIS * np.isfinite(part[..., PELVIS_X:FACING]).all()
        has |= HAS_FACING * np.isfinite(part[..., PELVIS_X:]).all()
        part = np.nan_to_num(part)
        part[..., [YAW, FACING]] = np.unwrap(part[..., [YAW, FACING]], axis=0)
        part = CubicSpline(times, part)(np.arange(times[0], times[-1], 1 / RATE))
        speed = np.linalg.norm(np.gradient(part[..., :3], axis=0), axis=-1)
        for foot in range(2):
            flat = part[speed[:, foot] <= np.quantile(speed[:, foot], 0.15), foot]
            part[:, foot, [Z, PITCH, TOE]] -= np.median(flat[:, [Z, PITCH, TOE]], axis=0)
        part[..., PELVIS_Z] -= np.median(part[..., PELVIS_Z])
        tracks.append(Track(part, int(has)))
    return tracks


def _shoe_angles(walk: Walk) -> Floats:
    """(samples, foot, pitch and yaw), NaN where they are not recorded."""
    feet = [
        (walk.left_toe, walk.left_heel, walk.left_rotation),
        (walk.right_toe, walk.right_heel, walk.right_rotation),
    ]
    lines = [
        _x_axes(rotation, len(walk.t)) if toe is None or heel is None else toe - heel
        for toe, heel, rotation in feet
    ]
    return _angles(np.stack(lines, axis=1))


def _x_axes(rotation: Floats | None, count: int) -> Floats:
    from scipy.spatial.transform import Rotation

    axes = np.full((count, 3), np.nan)
    if rotation is not None and (known := np.isfinite(rotation).all(axis=1)).any():
        axes[known] = Rotation.from_quat(rotation[known], scalar_first=True).apply([1, 0, 0])
    return axes


def _angles(lines: Floats) -> Floats:
    level = lines[..., 0] + 1j * lines[..., 1]
    return np.stack([np.arctan2(lines[..., 2], abs(level)), np.angle(level)], axis=-1)


def looped(track: Track, seconds: float) -> Track:
    """One stride of a short pass, over and over, to give it a past and a future."""
    values = track.values
    apart = values[:, 0, :3] - values[:, 1, :3]
    misfit = {
        period: np.mean((apart[period:] - apart[:-period]) ** 2)
        for period in range(RATE * 2 // 3, len(values) - 8)
    }
    period = min(misfit, key=misfit.__getitem__)
    if misfit[period] > 0.05**2:
        return track
    shift = np.zeros(len(CHANNELS))
    shift[:PITCH] = (values[period:] - values[:-period])[..., :PITCH].mean(axis=(0, 1))
    shift[PELVIS_X:FACING], shift[TOE] = shift[:PITCH], shift[Z]
    overlap = min(len(values) - period, period)
    later = (0.5 + 0.5 * np.cos(np.linspace(0, np.pi, overlap)))[:, None, None]
    stride = values[:period].copy()
    stride[:overlap] += later * (values[period : period + overlap] - shift - stride[:overlap])
    count = int(seconds * RATE / period) + 1
    return Track(np.concatenate([stride + turn * shift for turn in range(count)]), track.has)
