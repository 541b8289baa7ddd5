"""Ties the optical system's frame, once levelled, to the feed's: a turn about z and a shift.

Points on the floor are complex numbers, so that a turn is a product.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter1d
from scipy.spatial.transform import Rotation

from tripcore.errors import InputError
from tripcore.pose.calibration import MAX_DELAY
from tripcore.pose.track import rigid
from tripcore.series import interpolated
from tripcore.walk import Floats, Walk

Points = NDArray[np.complex128]

LEVER = 0.5  # m: a radian of heading weighs as much as this distance
STEPPING_SPEED, STEPPING_SECONDS = 0.3, 0.8  # an ankle this fast, within so long a window
MIN_STEPPING_SECONDS = 4.0
MIN_TRAVEL, MIN_TURN = 0.15, 0.25  # m and radians, standard deviations
MAX_RESIDUAL, MAX_STRETCH = 0.08, 0.15  # m; share by which the frames' distances may differ


@dataclass(frozen=True)
class TieFit:
    to_feed: Floats  # 4 x 4
    residual_metres: float  # root mean square


def tie_by_pelvis(marked: Floats, on_pelvis: Floats, floor_z: float) -> TieFit:
    """From the same camera poses (N, 4, 4) as the markers and the pelvis give them."""
    ours, theirs = _flat(marked[:, :2, 3]), _flat(on_pelvis[:, :2, 3])
    turn = np.vdot(ours - ours.mean(), theirs - theirs.mean())
    turn += LEVER**2 * np.vdot(_flat(marked[:, :2, :3]), _flat(on_pelvis[:, :2, :3]))
    turn /= abs(turn)
    shifts = theirs - turn * ours
    return _tie(turn, shifts.mean(), floor_z, shifts.std())


def tie_by_feet(marked: Floats, times: Floats, walk: Walk, floor_z: float) -> tuple[TieFit, float]:
    """With no pelvis: in stepping, the camera keeps one place over the middle of the feet.

    Also gives the frames' delay against the feed.
    """
    stepping = _stepping(walk, times)
    place, facing = _flat(marked[stepping, :2, 3]), _flat(marked[stepping, :2, 0])
    facing /= abs(facing)
    if facing.std() < MIN_TURN:
        raise InputError("the wearer hardly turned: turn 45 degrees each way while stepping about")
    body = np.column_stack([np.ones_like(facing), facing])

    def beyond_turning(points: Points) -> Points:
        return np.asarray(points - body @ np.linalg.lstsq(body, points)[0])

    travel = beyond_turning(place)
    if travel.std() < MIN_TRAVEL:
        raise InputError("the wearer kept to one spot or circle: step half a metre each way")
    delays, feet = np.arange(-MAX_DELAY, MAX_DELAY, 0.005), (walk.left_ankle + walk.right_ankle) / 2
    middles = np.array([_flat(interpolated(times[stepping] - d, walk.t, feet)) for d in delays]).T
    moves = beyond_turning(middles)
    turns = travel.conj() @ moves / np.vdot(travel, travel)
    best = (moves - np.outer(travel, turns)).std(axis=0).argmin()
    if abs(abs(turns[best]) - 1) > MAX_STRETCH:
        raise InputError(
            f"the feet moved {abs(turns[best]):.2f} times as far as the markers: is the belt "
            "still, and the feed in the room's frame?"
        )
    turn = turns[best] / abs(turns[best])
    shifts = middles[:, best] - turn * place
    shift = np.linalg.lstsq(body, shifts)[0][0]
    return _tie(turn, shift, floor_z, beyond_turning(shifts).std()), float(delays[best])


def _stepping(walk: Walk, times: Floats) -> NDArray[np.bool_]:
    ankles = (_flat(interpolated(times, walk.t, a)) for a in (walk.left_ankle, walk.right_ankle))
    speed = np.max([abs(np.gradient(ankle, times)) for ankle in ankles], axis=0)
    period = float(np.median(np.diff(times)))
    stepping = maximum_filter1d(speed, max(1, round(STEPPING_SECONDS / period))) > STEPPING_SPEED
    if stepping.sum() * period < MIN_STEPPING_SECONDS:
        raise InputError("the feet hardly moved: step about, so that the markers can be tied on")
    return np.asarray(stepping)


def _flat(vectors: Floats) -> Points:
    return np.asarray(vectors[:, 0] + 1j * vectors[:, 1], complex)


def _tie(turn: complex, shift: complex, floor_z: float, residual: float) -> TieFit:
    if residual > MAX_RESIDUAL:
        raise InputError(
            f"the markers and the feed disagree by {100 * residual:.0f} cm on where the wearer "
            "went: is the belt still?"
        )
    rotation = Rotation.from_euler("z", np.angle(turn))
    return TieFit(rigid(rotation, np.array([shift.real, shift.imag, floor_z])), float(residual))
