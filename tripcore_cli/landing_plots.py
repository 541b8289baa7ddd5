"""The picture that `tripcore evaluate --plot` draws."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from firmware_sim.evaluation import pooled
from firmware_sim.landings import mean_of
from firmware_sim.study import Scored, errors_by_person
from tripcore import InputError
from tripcore.stored import atomic_write
from tripcore_cli.overwriting import check_output, starts_with

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PLOTTED_LEADS = tuple(round(0.05 * step, 2) for step in range(1, 13))
COLOURS = {"default": "#0072b2", "paper": "#d55e00"}
STARTS = {".png": b"\x89PNG", ".pdf": b"%PDF", ".svg": b"<?xml"}


def check_plot(path: Path) -> None:
    if (suffix := path.suffix.lower()) not in STARTS:
        raise InputError(
            f"--plot writes a picture, so its name must end in .png, .pdf or .svg: {path}"
        )
    check_output(path, starts_with(STARTS[suffix]), f"a {suffix[1:].upper()} picture")


def save_plots(methods: dict[str, list[Scored]], path: Path) -> None:
    from matplotlib.figure import Figure

    people = list(errors_by_person(walk for walks in methods.values() for walk in walks))
    figure = Figure(figsize=(max(11, 0.3 * len(people)), 8), layout="constrained")
    panels = figure.subplot_mosaic([["error", "inside"], ["people", "people"]])
    for number, (method, walks) in enumerate(methods.items()):
        if errors := errors_by_person(walks):
            _draw_leads(panels["error"], panels["inside"], method, walks)
            places = [people.index(person) + 0.3 * number - 0.15 for person in errors]
            panels["people"].boxplot(
                list(errors.values()), positions=places, widths=0.25, whis=(5, 95),
                showfliers=False, patch_artist=True, boxprops={"facecolor": COLOURS[method]},
                medianprops={"color": "black"},
            )  # fmt: skip
    before = {"xlabel": "time before the landing, ms", "xlim": (625, 0)}
    panels["error"].set(title="Horizontal error: mean, and the middle half", **before)
    panels["error"].set(ylabel="cm", ylim=(0, None))
    panels["inside"].axhline(95, color="grey", linewidth=1)
    panels["inside"].set(title="Inside the 95% ellipse", ylabel="%", ylim=(0, 102), **before)
    panels["people"].set(title="Each person, 300 ms before: quartiles, and 5 to 95%", ylabel="cm")
    panels["people"].set(ylim=(0, None), xlim=(-0.6, max(len(people), 1) - 0.4))
    rotation = 90 if len(people) > 6 else 0
    panels["people"].set_xticks(range(len(people)), people, rotation=rotation, parse_math=False)
    for axes in figure.axes:
        axes.grid(alpha=0.3, axis="y")
    figure.legend(*panels["error"].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix.lower()[1:], dpi=110)


def _draw_leads(error: "Axes", inside: "Axes", method: str, walks: list[Scored]) -> None:
    scores, leads = pooled([walk.scores for walk in walks]), np.array(PLOTTED_LEADS) * 1000
    label = f"{method}, {sum(len(walk.errors()) for walk in walks)} landings"
    for axes, field in ((error, "error"), (inside, "inside")):
        means = [100 * mean_of(scores[lead][field]) for lead in PLOTTED_LEADS]
        axes.plot(leads, means, marker="o", color=COLOURS[method], label=label)
    made = [(each := scores[lead]["error"])[np.isfinite(each)] for lead in PLOTTED_LEADS]
    low, high = np.transpose([np.percentile(e, [25, 75]) if len(e) else [np.nan] * 2 for e in made])
    error.fill_between(leads, 100 * low, 100 * high, color=COLOURS[method], alpha=0.15, linewidth=0)
