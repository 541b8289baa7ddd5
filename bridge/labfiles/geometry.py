"""Finds a recording's unit, up axis and walking direction from how a body is built and moves."""

from collections.abc import Mapping

import numpy as np

from bridge.labfiles.medians import middle, scattered
from bridge.labfiles.motion import planted_velocity
from bridge.labfiles.options import AXES, METRES_IN
from tripcore import InputError
from tripcore.series import seen
from tripcore.walk import Floats

USUAL_SPREAD = (0.075, 0.75)  # m between the ankles: one decade, so that one metric unit fits
POSSIBLE_SPREAD = (0.03, 1.5)
LEG_LENGTH = (0.35, 1.4)  # m from between the ankles to the pelvis


def direction(axis: str) -> Floats:
    return np.asarray(np.eye(3)["xyz".index(axis[1])] * (1 if axis[0] == "+" else -1))


def feet_of(points: Mapping[str, Floats]) -> tuple[Floats, Floats]:
    """The ankles, or a heel where there is no ankle."""
    left, right = (points.get(f"{s}_ankle", points.get(f"{s}_heel")) for s in ("left", "right"))
    assert left is not None and right is not None
    return left, right


def body_samples(points: Mapping[str, Floats]) -> tuple[Floats, Floats, Floats | None]:
    """Both feet at instants spread over the walk, and the usual vector from them to the pelvis."""
    left, right = feet_of(points)
    both = scattered(np.flatnonzero(seen(left) & seen(right)))
    if not len(both):
        raise InputError("the two feet are never seen at the same time")
    left, right = left[both], right[both]
    legs = points["pelvis"][both] - (left + right) / 2 if "pelvis" in points else np.empty((0, 3))
    legs = legs[seen(legs)]
    return left, right, middle(legs) if len(legs) else None


def find_unit(
    left: Floats, right: Floats, leg: Floats | None, stated: str | None, given: str | None
) -> str:
    """A unit that makes the body absurd is refused if given, and overruled if the file's."""
    spread = float(middle(np.square(left - right) @ np.ones(3))) ** 0.5
    claimed = given or stated
    if claimed and POSSIBLE_SPREAD[0] <= spread * METRES_IN[claimed] <= POSSIBLE_SPREAD[1]:
        return claimed
    if given:
        raise InputError(
            f"with units={given} the ankles are {spread * METRES_IN[given]:.3g} m apart"
        )
    size, usual = (spread, USUAL_SPREAD) if leg is None else (np.linalg.norm(leg), LEG_LENGTH)
    for unit in ("m", "cm", "mm"):
        if usual[0] <= size * METRES_IN[unit] < usual[1] and spread > 0:
            return unit
    raise InputError(
        f"the ankles are {spread:.3g} apart"
        + ("" if leg is None else f" and the pelvis {size:.3g} from them")
        + ", which fits neither m, cm nor mm; check the markers, or give --map units=UNIT"
    )


def find_up(left: Floats, right: Floats, leg: Floats | None) -> str:
    """In metres. The pelvis is over the feet; and one foot is down while the other lifts."""
    if leg is not None and np.abs(leg).max() > max(LEG_LENGTH[0], 0.8 * np.linalg.norm(leg)):
        return max(AXES, key=lambda axis: float(leg @ direction(axis)))
    lifting, level = {}, []
    tenth = len(left) // 10
    for axis in AXES:
        heights = left @ direction(axis), right @ direction(axis)
        lower, upper = np.sort(np.minimum(*heights)), np.sort(np.maximum(*heights))
        floor, lift = (each[-1 - tenth] - each[tenth] for each in (lower, upper))
        if floor < 0.12 and np.count_nonzero(np.abs(heights[0] - heights[1]) < 0.05) > tenth:
            lifting[axis] = (lift + 0.003) / (floor + 0.003)
            level += [axis] if -0.05 < lower[len(lower) // 2] < 0.25 else []
    if lifting and max(lifting.values()) > 1.5:
        return max(lifting, key=lambda axis: lifting[axis])
    standing = [axis for axis in AXES[:2] if axis in level]
    if len(standing) != 1:
        raise InputError("its motion does not show which axis is up; give --map up=y or up=z")
    return standing[0]


def turning(up: str, forward: str) -> Floats:
    """The rotation whose rows are the file's forward, left and up."""
    if up[1] == forward[1]:
        raise InputError(f"forward={forward} lies along the up axis, {up}")
    return np.stack(
        [direction(forward), np.cross(direction(up), direction(forward)), direction(up)]
    )


def find_forward(t: Floats, points: Mapping[str, Floats], up: str) -> str:
    """The level axis along which the walk goes furthest, in the sense in which it first goes."""
    first = "+y" if up[1] == "x" else "+x"
    turn = turning(up, first)
    left, right = (foot @ turn.T for foot in feet_of(points))
    at = scattered(np.flatnonzero(seen(left) & seen(right)))
    path = (left[at, :2] + right[at, :2]) / 2 - np.outer(t[at], planted_velocity(t, left, right))
    along = int(np.ptp(path[:, 1]) > np.ptp(path[:, 0]))
    gone = path[:, along] - path[0, along]
    reach = np.abs(gone).max()
    if reach < 0.3:
        return first
    heading = turn[along] * np.sign(gone[np.argmax(np.abs(gone) > reach / 2)])
    return max(AXES, key=lambda axis: float(heading @ direction(axis)))
