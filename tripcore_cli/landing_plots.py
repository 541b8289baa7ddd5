"""The picture that `tripcore evaluate --plot` draws."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from firmware_sim.evaluation import Scores
from firmware_sim.landings import mean_of
from tripcore.stored import atomic_write

PLOTTED_LEADS = tuple(round(0.05 * step, 2) for step in range(1, 13))
LOOKS = {"default": {"color": "#0072b2"}, "paper": {"color": "#d55e00", "linestyle": "--"}}


def save_plots(scores: Mapping[str, Scores], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(13, 4), layout="constrained")
    by_lead, spread, honesty = figure.subplots(1, 3)
    leads = np.array(PLOTTED_LEADS) * 1000
    for method, scored in scores.items():
        errors = 100 * scored[0.3]["error"]
        errors = errors[np.isfinite(errors)]
        if not len(errors):
            continue
        look = LOOKS[method] | {"label": f"{method}, {len(errors)} landings"}
        for axes, field in ((by_lead, "error"), (honesty, "inside")):
            means = [100 * mean_of(scored[lead][field]) for lead in PLOTTED_LEADS]
            axes.plot(leads, means, marker="o", **look)
        spread.plot(np.sort(errors), np.linspace(0, 100, len(errors)), **look)
    before = {"xlabel": "time before the landing, ms", "xlim": (625, 0)}
    by_lead.set(title="Mean horizontal error", ylabel="cm", ylim=(0, None), **before)
    spread.set(title="Errors 300 ms before", xlabel="cm", ylabel="% of landings within")
    spread.set(xlim=(0, 15), ylim=(0, 102))
    honesty.axhline(95, color="grey", linewidth=1)
    honesty.set(title="Landings inside the 95% ellipse", ylabel="%", ylim=(0, 102), **before)
    for axes in figure.axes:
        axes.grid(alpha=0.3)
    if spread.lines:
        spread.legend(loc="lower right")
    with atomic_write(path) as file:
        figure.savefig(file, format="png", dpi=110)
