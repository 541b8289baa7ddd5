"""The demo in a terminal: the wearer from above and from the side, walking to the right."""

import math
from contextlib import ExitStack

import numpy as np
from numpy.typing import ArrayLike
from rich.console import Group
from rich.live import Live
from rich.panel import Panel
from rich.text import Text

from bridge.wire.layouts import Valid
from firmware_sim.scene import Box
from tripcore import Level
from tripcore.series import interpolated
from tripcore.walk import Floats
from tripcore_cli.demo.show import Progress
from tripcore_cli.demo.words import reasons_in_words
from tripcore_cli.drawing import advice_in_words

COLUMNS, BEHIND, CELL = 74, 1.0, 0.04  # the pelvis stays BEHIND metres from the left edge
TRAIL = 70  # samples
LEVEL_STYLES = {
    Level.UNKNOWN: "bold white on grey35",
    Level.CLEAR: "bold white on blue",
    Level.CAUTION: "bold black on yellow",
    Level.TRIP: "bold white on red",
}
FEET = (("left", "L", "cyan", Valid.LEFT), ("right", "R", "magenta", Valid.RIGHT))


class Canvas:
    """Characters over the way ahead and one other axis, whose top row is at `top` metres."""

    def __init__(self, axis: int, top: float, rows: int, row_height: float) -> None:
        self._axis, self._top, self._row_height = axis, top, row_height
        self._cells = [[(" ", "")] * COLUMNS for _ in range(rows)]

    def plot(self, points: Floats, character: str, style: str) -> None:
        for point in points[np.isfinite(points[:, 0])].tolist():
            row = round((self._top - point[self._axis]) / self._row_height)
            column = round((point[0] + BEHIND) / CELL)
            if 0 <= row < len(self._cells) and 0 <= column < COLUMNS:
                self._cells[row][column] = character, style

    def panel(self, title: str) -> Panel:
        lines = Text("\n", no_wrap=True, overflow="crop").join(
            Text.assemble(*row) for row in self._cells
        )
        return Panel(lines, title=title, title_align="left", width=COLUMNS + 4)


class Screen:
    def __init__(self, closer: ExitStack) -> None:
        self._live = Live(auto_refresh=False, transient=True)
        closer.callback(self._live.stop)

    def __call__(self, progress: Progress) -> None:
        self._live.start()
        self._live.update(picture(progress), refresh=True)


def picture(progress: Progress) -> Group:
    stage, t, reading = progress.stage, progress.t, progress.reading
    above, aside = Canvas(1, 0.5, 11, 0.1), Canvas(2, 0.225, 5, 0.05)
    origin, axes = _viewpoint(progress)

    def draw(points: ArrayLike, character: str, style: str, *canvases: Canvas) -> None:
        for canvas in canvases or (above, aside):
            canvas.plot((np.reshape(points, (-1, 3)) - origin) @ axes, character, style)

    recent = stage.as_walked(list(progress.outcome.postures)[-TRAIL:])
    for side, _, colour, _ in FEET:
        draw(getattr(recent, f"{side}_toe"), ".", colour, aside)
    for box in stage.scene.boxes:
        if box.present(t):
            draw(_fill(box), "#", "bold yellow")
    for side, letter, colour, valid in FEET:
        if reading.verdict and int(reading.verdict.valid) & valid:
            landing = getattr(reading.verdict, f"{side}_landing") + stage.travel(t)
            draw(landing, letter.lower(), f"bold reverse {colour}", above)
        heel, toe = getattr(recent, f"{side}_heel")[-1], getattr(recent, f"{side}_toe")[-1]
        draw(np.linspace(heel, toe, 8), letter, f"bold {colour}")

    off = any(each.is_near(t) and not each.placement.assisted for each in stage.course)
    timing = progress.service.timing()
    answer = {name: f"{1e6 * seconds:.0f}" for name, seconds in timing["wake_to_verdict"].items()}
    badge = f" {reading.level.name:^9} ", LEVEL_STYLES[reading.level]
    lines = [
        Text.assemble(badge, " ", reasons_in_words(reading)),
        Text(f"advice: {advice_in_words(reading.stop, reading.advice) or 'none'}", "bold"),
        Text(
            f"{progress.elapsed:.1f} s | exoskeleton {'OFF' if off else 'on'} | "
            f"verdict in {answer['median']} us, p99 {answer['p99']} | "
            f"missed slots {timing['missed_slots']}"
        ),
    ]
    for line in lines:
        line.no_wrap, line.overflow = True, "ellipsis"
    return Group(
        *lines,
        above.panel("from above: L R shoes, l r predicted landings, # boxes (simulated)"),
        aside.panel("from the side, with the toes' paths"),
    )


def _viewpoint(progress: Progress) -> tuple[Floats, Floats]:
    """The floor under the recorded pelvis, and the way that it faces over two seconds."""
    walk, t = progress.stage.ground_walk, progress.t
    assert walk.pelvis is not None and walk.pelvis_rotation is not None
    w, x, y, z = walk.pelvis_rotation[slice(*walk.t.searchsorted([t - 1, t + 1]))].T
    yaw = math.atan2(np.nansum(2 * (x * y + w * z)), np.nansum(1 - 2 * (y * y + z * z)))
    return interpolated(np.array([t]), walk.t, walk.pelvis)[0] * [1, 1, 0], _turned(yaw)


def _turned(yaw: float) -> Floats:
    cos, sin = math.cos(yaw), math.sin(yaw)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _fill(box: Box) -> Floats:
    shares = np.stack(np.meshgrid(*[np.linspace(-0.4, 0.4, 4)] * 3), axis=-1).reshape(-1, 3)
    inside = shares * [box.length, box.width, box.height] @ _turned(box.yaw).T
    return np.asarray(inside + np.array([box.x, box.y, box.height / 2]))
