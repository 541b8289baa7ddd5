"""The 3-D scene: the map, the feet and their predicted paths, centred on the wearer."""

from typing import Any

import numpy as np
import viser
from numpy.typing import NDArray

from bridge.rings.journal import Snapshot
from tripcore.terrain.terrain_map import (
    ASSUMED_STATE,
    CELL,
    FLOOR_STATE,
    RAISED_STATE,
    SUNKEN_STATE,
)
from tripcore.walk import Floats
from tripcore_cli import drawing
from tripcore_cli.drawing import FOOT_COLOURS, STATE_COLOURS

ANKLE_HEIGHT = 0.08  # m; only to draw the floor under the feet
THINNEST = 1e-7  # m; floor and drops are drawn as tiles
ADVICE_COLOUR = (0, 0, 0)
_CROSS = 0.05 * np.array([[(-1, -1, 0), (1, 1, 0)], [(-1, 1, 0), (1, -1, 0)]])  # m


_CUBE = np.array([(x, y, z) for z in (0, 1) for y in (0, 1) for x in (0, 1)], np.float32)
_SIDES = np.array([(4, 5, 7, 6), (0, 1, 5, 4), (1, 3, 7, 5), (3, 2, 6, 7), (2, 0, 4, 6)])
_CUBE_FACES = _SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3).astype(np.uint32)


def _blocks(heights: Floats) -> tuple[Floats, NDArray[np.uint32]]:
    """Vertices and faces of a block for each run of cells, in y, of one height above zero."""
    padded = np.pad(heights, ((0, 0), (1, 1)))
    row, column = np.nonzero(np.diff(padded))  # where each run starts, and the last one ends
    height = padded[row, column + 1]
    runs = np.flatnonzero(height)
    low = np.column_stack([row[runs], column[runs], 0 * runs]) * CELL
    length = (column[runs + 1] - column[runs]) * CELL
    size = np.column_stack([np.full(len(runs), CELL), length, height[runs]])
    faces = _CUBE_FACES + len(_CUBE) * np.arange(len(runs), dtype=np.uint32)[:, None, None]
    return (low[:, None] + size[:, None] * _CUBE).reshape(-1, 3), faces.reshape(-1, 3)


def _segments(line: Floats) -> Floats:
    return np.stack([line[:-1], line[1:]], axis=1)


def _on_floor(points: Floats) -> Floats:
    return np.column_stack([points, np.full(len(points), 0.015)])


def forecast_lines(
    snapshot: Snapshot, assessment: dict[str, Any], centre: Floats
) -> list[tuple[Floats, tuple[int, int, int]]]:
    """Segments, (N, 2, 3) from `centre`, and their colour: paths, advice and the contact."""
    lines = []
    for swing in drawing.judged_swings(snapshot.forecast):
        every = 2 if drawing.is_awaited(swing) else 1  # dashed
        ellipse = _on_floor(drawing.landing_ellipse(swing) - centre[:2])
        for line in (drawing.path_of(swing) - centre, ellipse):
            lines.append((_segments(line)[::every], FOOT_COLOURS[swing["foot"]]))
    for foot, advice in enumerate(assessment["advice"]):
        own = [swing for swing in drawing.swings_of(snapshot.forecast) if swing["foot"] == foot]
        if own and any(advice.values()):  # a line to the advised spot, and up by the lift
            spots = np.array([own[0]["landing"][:2], drawing.advised_landing(own[0], advice)])
            arrow = _on_floor(spots - centre[:2])
            lifted = arrow[1] + (0, 0, advice["clearance"])
            lines.append((_segments(np.vstack([arrow, lifted])), ADVICE_COLOUR))
    hazard = assessment["hazard"]
    if hazard["probability"]:  # the step that meets it may be none of those drawn
        spot = _on_floor(np.array([snapshot.travel + hazard["position"] - centre[:2]]))
        top = spot + np.array([0, 0, max(hazard["height"], 0)])
        lines.append((top + _CROSS, FOOT_COLOURS[hazard["foot"]]))
    return lines


class Stage:
    def __init__(self, scene: viser.SceneApi) -> None:
        self._root = scene.add_frame("/wearer", show_axes=False)
        lit = (0.7 * STATE_COLOURS).astype(np.uint8)  # the lights brighten them again
        self._meshes = {
            state: scene.add_mesh_simple(
                f"/wearer/map{state}", _CUBE, _CUBE_FACES, color=lit[state],
                flat_shading=True, side="double", cast_shadow=False, receive_shadow=False,
            )
            for state in (FLOOR_STATE, ASSUMED_STATE, RAISED_STATE, SUNKEN_STATE)
        }  # fmt: skip
        self._lines = scene.add_line_segments(
            "/wearer/lines", np.zeros((0, 2, 3), np.float32), (0, 0, 0), thickness=0.012
        )
        self._ankles = [
            scene.add_icosphere(f"/wearer/{side}", 0.045, colour, cast_shadow=False)
            for side, colour in zip(drawing.SIDES, FOOT_COLOURS, strict=True)
        ]
        self._labels = [
            scene.add_label(f"/wearer/{side}/label", side[0].upper(), position=(0, 0, 0.13))
            for side in drawing.SIDES
        ]

    def hide(self) -> None:
        self._root.visible = False

    def show(self, snapshot: Snapshot, assessment: dict[str, Any]) -> None:
        ankles = np.array(snapshot.body["ankle"])
        centre = np.append(ankles[:, :2].mean(axis=0), ankles[:, 2].min() - ANKLE_HEIGHT)
        for sphere, ankle in zip(self._ankles, ankles, strict=True):
            sphere.position = ankle - centre
        self._show_map(snapshot, centre)
        self._show_lines(forecast_lines(snapshot, assessment, centre))
        self._root.visible = True

    def _show_map(self, snapshot: Snapshot, centre: Floats) -> None:
        corner = np.append(np.array(snapshot.first) * CELL - centre[:2], 0)
        # Tops are rounded to centimetres, so that neighbours merge into few blocks.
        tops = np.maximum(np.round(snapshot.top_mm / 1000, 2), THINNEST)
        for state, mesh in self._meshes.items():
            vertices, faces = _blocks(np.where(snapshot.state == state, tops, 0))
            mesh.visible = len(faces) > 0
            if mesh.visible:
                mesh.vertices, mesh.faces = (vertices + corner).astype(np.float32), faces

    def _show_lines(self, lines: list[tuple[Floats, tuple[int, int, int]]]) -> None:
        lines = [(np.zeros((0, 2, 3)), ADVICE_COLOUR), *lines]
        segments = [part for part, _ in lines]
        colours = np.array([colour for _, colour in lines], np.uint8)
        per_segment = np.repeat(colours, [len(part) for part in segments], axis=0)
        self._lines.points = np.concatenate(segments).astype(np.float32)
        self._lines.colors = np.stack([per_segment, per_segment], axis=1)
