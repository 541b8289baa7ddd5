"""Shapes, colours and words that the live view, the report and the demo share. Ground frame."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tripcore import Level
from tripcore.walk import Floats

SIDES = ("left", "right")
ELLIPSE_95 = 2.448  # standard deviations that hold 95% of a two-dimensional Gaussian
_DIRECTIONS = (("shorter", "longer"), ("to the right", "to the left"), ("lower", "higher"))


class Look(NamedTuple):
    sign: str
    background: str
    text: str


# Told apart by word, sign and brightness, so that nobody has to tell red from green.
LEVEL_LOOKS = {
    Level.UNKNOWN: Look("?", "#6b6b6b", "#ffffff"),
    Level.CLEAR: Look("✓", "#cfe8fa", "#00395c"),
    Level.CAUTION: Look("!", "#f5c400", "#000000"),
    Level.TRIP: Look("✕", "#8a0f00", "#ffffff"),
}
FOOT_COLOURS = ((0, 114, 178), (120, 40, 140))
STATE_COLOURS = np.array(  # by the states of tripcore/terrain/columns.pxd
    [(255, 255, 255), (205, 210, 214), (228, 234, 222), (230, 130, 0), (20, 20, 20)], np.uint8
)


def swings_of(forecast: dict[str, Any]) -> list[dict[str, Any]]:
    return list(forecast["swings"][: forecast["count"]])


def judged_swings(forecast: dict[str, Any]) -> list[dict[str, Any]]:
    """Without the later step of a wearer who starts each at will, which sets no level."""
    return [swing for swing in swings_of(forecast) if swing["weight"] > 0]


def is_awaited(swing: dict[str, Any]) -> bool:
    """Whether the wearer has yet to start it, and may never."""
    return bool(swing["triggered"] and not swing["under_way"])


def path_of(swing: dict[str, Any]) -> Floats:
    """(N, 3): the ankle's predicted path, from where it is now."""
    along, across, up = np.array(swing["path"])[:, swing["first_ahead"] :]
    x, y = swing["direction"]
    offsets = np.column_stack([along * x - across * y, along * y + across * x, up])
    return np.asarray(offsets + swing["origin"])


def landing_ellipse(swing: dict[str, Any]) -> Floats:
    """(N, 2): the closed outline that holds 95% of landings."""
    variances, axes = np.linalg.eigh(np.array(swing["landing_cov"])[:2, :2])
    angles = np.linspace(0, 2 * np.pi, 33)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    outline = ELLIPSE_95 * (circle * np.sqrt(np.maximum(variances, 0))) @ axes.T
    return np.asarray(outline + swing["landing"][:2])


def advised_landing(swing: dict[str, Any], advice: dict[str, float]) -> Floats:
    x, y = swing["direction"]
    length, width = advice["length"], advice["width"]
    shift = length * x - width * y, length * y + width * x
    return np.asarray(np.add(swing["landing"][:2], shift))


def depth_picture(depth: NDArray[np.uint16], metres_per_count: float) -> NDArray[np.uint8]:
    """Grey, from white at the lens to dark at 3 m; black where there is no data."""
    step = max(1, depth.shape[1] // 400)
    metres = depth[::step, ::step] * np.float32(metres_per_count)
    grey = np.where(metres > 0, np.clip(255 - metres * 70, 45, 255), 0).astype(np.uint8)
    return np.dstack([grey] * 3)


def _contact_is_awaited(hazard: dict[str, Any], forecast: dict[str, Any]) -> bool:
    """Whether it lies in a step that the wearer has yet to start, so that it has no time."""
    swings = swings_of(forecast)
    return any(map(is_awaited, swings)) and not any(
        swing["foot"] == hazard["foot"]
        and swing["under_way"]
        and swing["end_in"] >= hazard["contact_in"]
        for swing in swings
    )


def hazard_in_words(assessment: dict[str, Any], forecast: dict[str, Any] | None) -> str:
    """The time to the contact is given only where the forecast shows that there is one."""
    hazard = assessment["hazard"]
    if not hazard["probability"]:
        return ""
    centimetres = f"{abs(hazard['height']) * 100:.0f} cm"
    what = (
        f"an obstacle {centimetres} high" if hazard["height"] >= 0 else f"a drop of {centimetres}"
    )
    cause = f"{SIDES[hazard['foot']].title()} foot: {what}"
    likely = f"{hazard['probability']:.0%} likely"
    if forecast is None:
        return f"{cause}, {likely}"
    if _contact_is_awaited(hazard, forecast):
        return f"{cause}, {likely} if it takes its next step"
    return f"{cause} in {max(hazard['contact_in'], 0):.2f} s, {likely}"


def change_in_words(change: Iterable[float]) -> str:
    """Of a step that is so many metres longer, further left and higher."""
    return ", ".join(
        f"{abs(metres) * 100:.0f} cm {words[metres > 0]}"
        for metres, words in zip(change, _DIRECTIONS, strict=True)
        if abs(metres) >= 0.005
    )


def advice_in_words(stop: bool, changes: Iterable[Iterable[float]]) -> str:
    """`changes` are the left foot's and the right's."""
    feet = zip(SIDES, map(change_in_words, changes), strict=True)
    return "Stop" if stop else "; ".join(f"{side.title()} step {w}" for side, w in feet if w)


def advice_of(assessment: dict[str, Any]) -> str:
    return advice_in_words(assessment["stop"], (foot.values() for foot in assessment["advice"]))
