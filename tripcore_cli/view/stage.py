"""The 3-D scene: the map, the feet and their predicted paths, centred on the wearer."""

from typing import Any

import numpy as np
import viser

from bridge.rings.journal import Snapshot
from tripcore.walk import Floats
from tripcore_cli import drawing
from tripcore_cli.drawing import CELL, FOOT_COLOURS, STATE_COLOURS

ANKLE_HEIGHT = 0.08  # m; only to draw the floor under the feet
MAX_STACK = 25  # voxels drawn of one column
ADVICE_COLOUR = (0, 0, 0)


def _segments(line: Floats) -> Floats:
    return np.stack([line[:-1], line[1:]], axis=1)


def _on_floor(points: Floats) -> Floats:
    return np.column_stack([points, np.full(len(points), 0.015)])


class Stage:
    def __init__(self, scene: viser.SceneApi) -> None:
        nothing = np.zeros((0, 3), np.float32)
        self._root = scene.add_frame("/wearer", show_axes=False)
        self._floor, self._obstacles = (
            scene.add_point_cloud(name, nothing, (0, 0, 0), point_size=size, point_shading="flat")
            for name, size in (("/wearer/floor", 2.2 * CELL), ("/wearer/obstacles", 1.3 * CELL))
        )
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
        self._show_forecast(snapshot.forecast, assessment, centre)
        self._root.visible = True

    def _show_map(self, snapshot: Snapshot, centre: Floats) -> None:
        corner = (np.array(snapshot.first) + 0.5) * CELL - centre[:2]
        state = snapshot.state
        # Every other cell of the floor is enough to show what has been seen.
        cells = 2 * np.argwhere(state[::2, ::2] != drawing.UNSEEN)
        self._floor.points = np.column_stack([corner + cells * CELL, np.full(len(cells), -0.02)])
        self._floor.colors = STATE_COLOURS[state[*cells.T]]

        cells = np.argwhere(state == drawing.RAISED)
        tops = np.minimum(snapshot.top_mm[*cells.T] / 1000, MAX_STACK * CELL)
        column, voxel = np.nonzero(np.arange(MAX_STACK) * CELL < tops[:, None])
        heights = tops[column] - voxel * CELL
        shade = np.where(voxel == 0, 1, 0.75)[:, None]
        self._obstacles.points = np.column_stack([corner + cells[column] * CELL, heights])
        self._obstacles.colors = (STATE_COLOURS[drawing.RAISED] * shade).astype(np.uint8)

    def _show_forecast(
        self, forecast: dict[str, Any], assessment: dict[str, Any], centre: Floats
    ) -> None:
        lines = [(np.zeros((0, 3)), ADVICE_COLOUR)]
        for swing in drawing.next_swings(forecast):
            colour = FOOT_COLOURS[swing["foot"]]
            lines.append((drawing.path_of(swing) - centre, colour))
            lines.append((_on_floor(drawing.landing_ellipse(swing) - centre[:2]), colour))
            advice = assessment["advice"][swing["foot"]]
            if any(advice.values()):  # an arrow to the advised spot, which rises by the lift
                spots = np.array([swing["landing"][:2], drawing.advised_landing(swing, advice)])
                arrow = _on_floor(spots - centre[:2])
                lifted = arrow[1] + (0, 0, advice["clearance"])
                lines.append((np.vstack([arrow, lifted]), ADVICE_COLOUR))
        segments = [_segments(line) for line, _ in lines]
        colours = np.array([colour for _, colour in lines], np.uint8)
        per_segment = np.repeat(colours, [len(part) for part in segments], axis=0)
        self._lines.points = np.concatenate(segments).astype(np.float32)
        self._lines.colors = np.stack([per_segment, per_segment], axis=1)
