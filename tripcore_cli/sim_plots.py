"""The pictures of `tripcore sim`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from firmware_sim.contact import SIDES
from firmware_sim.scenarios import figures
from firmware_sim.scenarios.playing import Run
from firmware_sim.scenarios.scoring import REACTION, Score
from firmware_sim.walks import in_ground_frame
from tripcore import Level
from tripcore.stored import atomic_write


def plot_suite(scores: Sequence[Score], title: str, path: Path) -> None:
    figure = Figure(figsize=(13, 4.2), layout="constrained")
    leads, passes, risks = figure.subplots(1, 3)

    lead = np.array([e.lead for e in figures.contacts(scores)])
    times = np.linspace(0.001, 2, 200)
    leads.plot(times, 100 * (lead[:, None] >= times).sum(axis=0) / max(len(lead), 1))
    leads.axvline(REACTION, color="grey", linestyle=":")
    leads.set(title=f"Lead of {len(lead)} contacts", xlabel="s before the contact")
    leads.set(ylabel="% already warned of", ylim=(0, 102))

    near = figures.near_misses(scores)
    for shift, level in ((-0.2, "warning"), (0.2, "trip")):
        shares = [100 * row[level].value for row in near.values()]
        passes.bar(np.arange(len(near)) + shift, shares, 0.4, label=level)
    passes.set_xticks(range(len(near)), [name.replace(" to ", "-")[:-3] for name in near])
    passes.set(title="Passes with no contact", xlabel="gap to the shoe, cm", ylabel="% that raised")
    passes.set_ylim(0, 102)
    passes.legend()

    bands = figures.calibration(scores)
    risks.plot([0, 1], [0, 1], color="grey", linestyle=":")
    risks.plot([risk for risk, _ in bands], [share.value for _, share in bands], marker="o")
    risks.set(title="Risk 450 ms before", xlabel="risk given", ylabel="share that made contact")
    _save(figure, title, path)


def plot_scene(run: Run, score: Score, title: str, path: Path) -> None:
    figure = Figure(figsize=(13, 7), layout="constrained")
    ground, levels, advice = figure.subplots(3, 1, height_ratios=(2, 1, 1))
    _plot_ground(ground, run)
    t = run.walk.t
    levels.step(t, run.log["level"], where="post", color="black")
    levels.set_yticks(list(Level), [level.name.lower() for level in Level])
    for encounter in score.encounters:
        levels.axvline(encounter.time, color="red" if encounter.contact else "green", linestyle=":")
    levels.set_title("Level, with contacts (red) and passes (green)")
    advice.sharex(levels)
    for axis, name in enumerate(("length", "width", "clearance")):
        advice.step(t, 100 * run.log["advice"][:, :, axis].sum(axis=1), where="post", label=name)
    advice.fill_between(t, -20, 20, where=run.log["stop"].tolist(), color="mistyrose", label="stop")
    advice.set(title="Advice to the foot in swing", xlabel="s", ylabel="cm")
    advice.legend(ncols=4)
    _save(figure, title, path)


def _plot_ground(axes: Axes, run: Run) -> None:
    walk = in_ground_frame(run.walk)
    for side in SIDES:
        axes.plot(*getattr(walk, f"{side}_ankle")[:, :2].T, linewidth=1, label=f"{side} ankle")
    for obstacle in run.trial.obstacles:
        box = obstacle.box
        corner = (box.x - box.length / 2, box.y - box.width / 2)
        outline = Rectangle(
            corner, box.length, box.width, angle=np.degrees(box.yaw), rotation_point="center"
        )
        outline.set(edgecolor="black", facecolor="grey" if box.height > 0 else "white")
        axes.add_patch(outline)
    axes.set(title="From above", xlabel="x, m", ylabel="y, m")
    axes.set_aspect("equal", adjustable="datalim")
    axes.legend(ncols=2)


def _save(figure: Figure, title: str, path: Path) -> None:
    figure.suptitle(title, parse_math=False)
    with atomic_write(path) as file:
        figure.savefig(file, format="png", dpi=110)
