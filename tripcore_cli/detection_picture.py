"""Draws a frame's obstacles: as the camera saw them, and from above."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import SymLogNorm
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from tripcore import Intrinsics
from tripcore.stored import atomic_write
from tripcore.terrain.detection import Detection
from tripcore.terrain.obstacles import points_of

SOFTWARE = "tripcore detect"
TICKS = (-0.5, -0.1, -0.03, 0, 0.03, 0.1, 0.5)  # m
AHEAD, ASIDE, CEILING, LANE = 3.0, 1.5, 1.0, 0.12  # m
MARGIN = np.array([-0.1, 0.1])  # m
TAG = {"boxstyle": "circle,pad=0.2", "facecolor": "white", "alpha": 0.85}


def is_picture(path: Path) -> bool:
    """Whether an earlier `tripcore detect` drew this file."""
    try:
        with Image.open(path) as image:
            return image.info.get("Software") == SOFTWARE
    except (OSError, Image.DecompressionBombError):
        return False


def _draw_profile(axes: Axes, scene: Detection, x: NDArray[Any], z: NDArray[Any]) -> None:
    """The points straight ahead from the side, and over them the ground as it was measured."""
    ground, doubt = scene.ground, " (the floor is in doubt)" * scene.floor_in_doubt
    axes.plot(x, z, ".", color="0.45", markersize=1)
    axes.set(title=f"Ground: {ground.in_words()}{doubt}", xlabel="x (ahead), m", ylabel="height, m")
    axes.set(
        xlim=(0, AHEAD), ylim=np.clip(np.nanpercentile([*z, 0], (0.5, 99.5)), -1.5, 1) + MARGIN
    )
    if ground.distance > 0:
        axes.axvline(ground.distance, color="tab:green")
    if not np.isnan(ground.rise + ground.distance):
        run, count = (AHEAD, 1) if np.isnan(ground.run) else (ground.run, 3)
        edges = ground.distance + run * np.arange(-1, count + 1)
        before = np.nanmedian([0, *z[(x < ground.distance) & (x > ground.distance - 0.15)]])
        levels = before + ground.rise * np.arange(count + 1)
        axes.stairs(levels, edges, baseline=None, color="tab:green", linewidth=1.5, zorder=3)


def draw_detection(
    scene: Detection, depth: NDArray[np.uint16], camera: Intrinsics, title: str, path: Path
) -> None:
    x, y, z = points_of(depth, camera, scene.camera_to_floor, 1)
    colours = colormaps["coolwarm"].with_extremes(bad="black")
    scale = SymLogNorm(0.03, vmin=TICKS[0], vmax=TICKS[-1])
    figure = Figure(figsize=(13, 7), layout="constrained")
    figure.suptitle(title, parse_math=False)
    panels = figure.subplot_mosaic("SA;PA", width_ratios=(1.7, 1), height_ratios=(2.2, 1))
    seen, above = panels["S"], panels["A"]
    _draw_profile(panels["P"], scene, x[np.abs(y) < LANE], z[np.abs(y) < LANE])
    image = seen.imshow(z, cmap=colours, norm=scale, interpolation="nearest")
    seen.set(title="From the camera (black: no data)")
    figure.colorbar(image, ax=above, label="height above the floor, m", ticks=TICKS, format="%g")

    shown = (z < CEILING) & (x < AHEAD)
    order = np.argsort(np.abs(z[shown]))  # what stands out is drawn last
    above.scatter(y[shown][order], x[shown][order], 2, z[shown][order], marker="s",
                  cmap=colours, norm=scale, linewidths=0)  # fmt: skip
    above.set(title="From above", xlabel="y (left), m", ylabel="x (ahead), m", aspect="equal")
    above.set(xlim=(ASIDE, -ASIDE), ylim=(0, AHEAD))
    for number, obstacle in enumerate(scene.obstacles, 1):
        own = scene.labels == number
        seen.contour(own, [0.5], colors="lime", linewidths=0.8)
        row, column = np.median(np.nonzero(own), axis=1)
        for axes, place in ((seen, (column, row)), (above, (obstacle.y, obstacle.x))):
            axes.plot(*place, "k+")
            axes.annotate(str(number), place, (8, 8), textcoords="offset points", bbox=TAG, size=8)
    with atomic_write(path) as file:
        figure.savefig(file, format="png", dpi=110, metadata={"Software": SOFTWARE})
