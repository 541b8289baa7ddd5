"""Finds a recording's unit, up axis and walking direction from how a body is built and moves."""

import logging
from collections.abc import Mapping

import numpy as np

from bridge.labfiles.motion import belt_travel
from bridge.labfiles.options import AXES, METRES_IN
from bridge.labfiles.series import seen
from tripcore import InputError, Walk
from tripcore.walk import Floats

USUAL_SPREAD = (0.075, 0.75)  # m between the ankles: one decade, so that one metric unit fits
POSSIBLE_SPREAD = (0.03, 1.5)
LEG_LENGTH = (0.35, 1.4)  # m from between the ankles to the pelvis
ENOUGH_SAMPLES = 2000


def direction(axis: str) -> Floats:
    return np.asarray(np.eye(3)["xyz".index(axis[1])] * (1 if axis[0] == "+" else -1))


def body_samples(points: Mapping[str, Floats]) -> tuple[Floats, Floats, Floats | None]:
    """Both feet at instants spread over the walk, and the usual vector from them to the pelvis."""
    left, right = (points.get(f"{s}_ankle", points.get(f"{s}_heel")) for s in ("left", "right"))
    assert left is not None and right is not None
    both = np.flatnonzero(seen(left) & seen(right))
    if not len(both):
        raise InputError("the two feet are never seen at the same time")
    if len(both) > ENOUGH_SAMPLES:  # unevenly, so as not to keep time with the stride
        both = both[(np.arange(ENOUGH_SAMPLES) * 0.6180339887 % 1 * len(both)).astype(int)]
    left, right = left[both], right[both]
    legs = points["pelvis"][both] - (left + right) / 2 if "pelvis" in points else np.empty((0, 3))
    legs = legs[seen(legs)]
    return left, right, np.median(legs, axis=0) if len(legs) else None


def find_unit(
    left: Floats, right: Floats, leg: Floats | None, stated: str | None, given: str | None
) -> str:
    """A unit that makes the body absurd is refused if given, and overruled if the file's."""
    spread = float(np.median(np.linalg.norm(left - right, axis=1)))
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
            if stated and stated != unit:
                logging.getLogger(__name__).warning(
                    "the file says %s, but the body's size shows %s: read as %s", stated, unit, unit
                )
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
    for axis in AXES:
        heights = np.stack([left @ direction(axis), right @ direction(axis)])
        lower, upper = heights.min(axis=0), heights.max(axis=0)
        floor, lift = (np.ptp(np.percentile(each, [10, 90])) for each in (lower, upper))
        if floor < 0.12 and np.percentile(upper - lower, 10) < 0.05:
            lifting[axis] = (lift + 0.003) / (floor + 0.003)
            level += [axis] if -0.05 < np.median(lower) < 0.25 else []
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
    left, right = (points.get(f"{s}_ankle", points.get(f"{s}_heel")) for s in ("left", "right"))
    assert left is not None and right is not None
    level = Walk(t, left @ turn.T, right @ turn.T)
    path = (level.left_ankle + level.right_ankle)[:, :2] / 2 + belt_travel(level)
    path = path[seen(path)]
    along = int(np.ptp(path[:, 1]) > np.ptp(path[:, 0]))
    gone = path[:, along] - path[0, along]
    reach = np.abs(gone).max()
    if reach < 0.3:
        return first
    heading = turn[along] * np.sign(gone[np.argmax(np.abs(gone) > reach / 2)])
    return max(AXES, key=lambda axis: float(heading @ direction(axis)))
