"""Draws a confusion matrix."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from tripcore.stored import atomic_write
from tripcore.walker.confusion import Confusion

MOST_LABELS, MOST_COUNTS = 120, 20  # people, beyond which they would not be legible


def draw_confusion(confusion: Confusion, title: str, path: Path) -> None:
    counts, labels = confusion.matrix(), [label[:24] for label in confusion.labels]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    side = min(5 + len(labels) / 10, 16)
    figure = Figure(figsize=(side + 1, side), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none")
    figure.colorbar(image, label="share of the walker's trials", shrink=0.7, format="%.1f")
    axes.set(title=title, xlabel="named", ylabel="walked")
    if len(labels) <= MOST_LABELS:
        style = {"parse_math": False, "fontsize": 9 if len(labels) < 40 else 6}
        axes.set_xticks(range(len(labels)), labels, rotation=90, **style)  # type: ignore[arg-type]
        axes.set_yticks(range(len(labels)), labels, **style)  # type: ignore[arg-type]
    if len(labels) <= MOST_COUNTS:
        for row, column in np.argwhere(counts):
            colour = "white" if shares[row, column] > 0.5 else "black"
            axes.text(column, row, counts[row, column], ha="center", va="center", color=colour)
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=110)
