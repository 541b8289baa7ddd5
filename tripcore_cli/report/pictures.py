"""The report's plots, as PNG."""

import io
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from tripcore import Level
from tripcore.terrain.terrain_map import CELL, RAISED_STATE
from tripcore.walk import Floats
from tripcore_cli import drawing
from tripcore_cli.drawing import FOOT_COLOURS, LEVEL_LOOKS, SIDES, STATE_COLOURS
from tripcore_cli.report.figures import SLOT
from tripcore_cli.report.timeline import Scene, Timeline

_FOOT_COLOURS = np.array(FOOT_COLOURS) / 255
LONGEST_SILENCE = 0.1  # s between verdicts, after which a receiver has no level either
HALF_SHOE = 0.06  # m to either side of the ankle's path, for the side view
SHOE_REACH = 0.3  # m from the ankle's path, within which a shoe can meet something


def _png(figure: Figure) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=90, metadata={"Software": None})
    return file.getvalue()


def level_stretches(seconds: Floats, levels: NDArray[Any]) -> list[tuple[float, float, int]]:
    """The start, length and level of each. Time that was not recorded belongs to none."""
    breaks = np.flatnonzero((np.diff(levels) != 0) | (np.diff(seconds) > LONGEST_SILENCE))
    first, last = np.append(0, breaks + 1), np.append(breaks, len(levels) - 1)
    lengths = seconds[last] - seconds[first] + SLOT
    return list(zip(seconds[first].tolist(), lengths.tolist(), levels[first].tolist(), strict=True))


def levels_picture(timeline: Timeline) -> bytes:
    figure = Figure(figsize=(11, 1.9), layout="constrained")
    axes = figure.add_subplot(xlabel="seconds from the start")
    seconds, levels = timeline.now - timeline.now[0], timeline.verdicts["assessment"]["level"]
    stretches = level_stretches(seconds, levels)
    for level, look in LEVEL_LOOKS.items():
        bars = [(start, length) for start, length, each in stretches if each == level]
        axes.broken_barh(bars, (level - 0.4, 0.8), fc=look.background, ec="#444", linewidth=0.5)
    for now, _ in timeline.marks:
        axes.axvline(now - timeline.now[0], color="black", linestyle=":")
    axes.set_yticks(list(Level), [level.name.lower() for level in Level])
    axes.set(xlim=(0, max(seconds[-1], 1)), ylim=(-0.6, 3.6))
    return _png(figure)


def latency_picture(timeline: Timeline) -> bytes:
    figure = Figure(figsize=(11, 2), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="ms from arrival to verdict", ylabel="verdicts")
    milliseconds = np.clip(timeline.latency[np.isfinite(timeline.latency)] * 1000, 1e-3, 100)
    axes.hist(milliseconds, np.geomspace(1e-3, 100, 120).tolist(), log=True)
    return _png(figure)


def _line_style(swing: dict[str, Any]) -> dict[str, Any]:
    dashed = drawing.is_awaited(swing)
    return {"color": _FOOT_COLOURS[swing["foot"]], "linestyle": "--" if dashed else "-"}


def endangered_swing(scene: Scene) -> dict[str, Any] | None:
    """None if the contact is in another step that the wearer might take: those are not recorded."""
    hazard = scene.assessment["hazard"]
    swings = drawing.judged_swings(scene.snapshot.forecast)
    swings = [swing for swing in swings if swing["foot"] == hazard["foot"]]
    if not swings:
        return None
    swing = next((s for s in swings if s["end_in"] >= hazard["contact_in"]), swings[-1])
    offsets = drawing.path_of(swing)[:, :2] - scene.snapshot.travel - hazard["position"]
    reaches = (np.hypot(*offsets.T) <= SHOE_REACH).any()
    return swing if reaches or not swing["triggered"] else None


def _from_above(axes: Axes, scene: Scene) -> None:
    """In the feed's frame, as the verdict's positions are."""
    snapshot, hazard = scene.snapshot, scene.assessment["hazard"]
    low = np.array(snapshot.first) * CELL - snapshot.travel
    high = low + len(snapshot.state) * CELL
    extent = (low[0], high[0], low[1], high[1])
    axes.imshow(STATE_COLOURS[snapshot.state.T], origin="lower", extent=extent)
    ankles = np.array(snapshot.body["ankle"])[:, :2] - snapshot.travel
    for side, ankle, colour in zip(SIDES, ankles, _FOOT_COLOURS, strict=True):
        axes.plot(*ankle, "o", color=colour, markersize=13)
        axes.annotate(side[0].upper(), ankle, color="white", ha="center", va="center", size=9)
    for swing in drawing.judged_swings(snapshot.forecast):
        for line in (drawing.path_of(swing)[:, :2], drawing.landing_ellipse(swing)):
            axes.plot(*(line - snapshot.travel).T, **_line_style(swing), lw=1.2)
    middle = ankles.mean(axis=0)
    if hazard["probability"]:
        axes.plot(*hazard["position"], "kx", markersize=10, markeredgewidth=2)
        middle = (middle + hazard["position"]) / 2
    axes.set(xlim=middle[0] + (-1.1, 1.1) * np.ones(2), ylim=middle[1] + (-0.8, 0.8) * np.ones(2))
    axes.set(title="From above", xlabel="x, m", ylabel="y, m")


def _from_the_side(axes: Axes, scene: Scene) -> None:
    """The ground along the endangered swing or, without one, from that foot to the contact."""
    snapshot, hazard = scene.snapshot, scene.assessment["hazard"]
    if swing := endangered_swing(scene):
        origin, forward = np.array(swing["origin"][:2]), np.array(swing["direction"])
        path_along, path_across, path_up = np.array(swing["path"])
        ahead = slice(swing["first_ahead"], None)
        axes.plot(path_along[ahead], path_up[ahead], **_line_style(swing))
        axes.set(title="The ankle's rise, and the ground under it", xlabel="along the step, m")
    else:
        origin = np.array(snapshot.body["ankle"][hazard["foot"]][:2])
        way = snapshot.travel + hazard["position"] - origin
        angle = np.arctan2(way[1], way[0])
        forward = np.array([np.cos(angle), np.sin(angle)])
        path_along, path_across = np.array([0, np.hypot(*way)]), np.zeros(2)
        axes.plot(0, 0, "o", color=_FOOT_COLOURS[hazard["foot"]], markersize=9, zorder=3)
        title = f"The ground before the {SIDES[hazard['foot']]} foot"
        axes.set(title=title, xlabel="from the ankle towards the contact, m")
    left = np.array([-forward[1], forward[0]])
    along = np.arange(-0.1, path_along.max() + 0.45, CELL / 2)
    across = np.interp(along, path_along, path_across)[:, None] + (-HALF_SHOE, 0, HALF_SHOE)
    points = origin + along[:, None, None] * forward + across[..., None] * left
    cells = np.clip(points // CELL - snapshot.first, 0, len(snapshot.state) - 1).astype(int)
    tops = snapshot.top_mm[cells[..., 0], cells[..., 1]] / 1000
    profile = np.where(tops.max(axis=1) > 0, tops.max(axis=1), tops.min(axis=1))
    axes.fill_between(along, profile, color=STATE_COLOURS[RAISED_STATE] / 255, linewidth=0)
    axes.axhline(0, color="grey", linewidth=1)
    axes.set(ylabel="m", ylim=(min(profile.min(), 0) - 0.03, max(profile.max(), 0.3) + 0.05))


def cause_picture(scene: Scene, depth: NDArray[np.uint8] | None) -> bytes:
    figure = Figure(figsize=(11, 3))
    above, side, camera = figure.subplots(
        1, 3, gridspec_kw={"left": 0.075, "right": 0.995, "bottom": 0.16, "wspace": 0.22}
    )
    _from_above(above, scene)
    _from_the_side(side, scene)
    camera.set_axis_off()
    if depth is not None:
        camera.imshow(depth)
        camera.set_title("Depth, as the warning began")
    return _png(figure)
