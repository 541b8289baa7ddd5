"""The steps, stairs and ramps that a recording met."""

from typing import Any

import numpy as np

from tripcore import Ground
from tripcore.series import runs
from tripcore_cli.report.timeline import Timeline

SHORTEST = 0.3  # s for which a kind must last
SIZES = ("rise", "run", "slope")


def ground_stretches(timeline: Timeline) -> list[dict[str, Any]]:
    """In order. Sizes are medians over the stretch, and None where its kind has none."""
    ground, seconds, found = timeline.verdicts["ground"], timeline.now - timeline.now[0], []
    for kind in (kind for kind in Ground if kind > Ground.LEVEL):
        for first, end in zip(*runs(ground["kind"] == kind), strict=True):
            sizes = {name: float(np.median(ground[name][first:end])) for name in SIZES}
            stretch = {name: None if np.isnan(size) else size for name, size in sizes.items()} | {
                "kind": kind.name,
                "distance": float(ground["distance"][first]),
                "at": float(seconds[first]),
                "seconds": float(seconds[end - 1] - seconds[first]),
            }
            if seconds[end - 1] - seconds[first] >= SHORTEST:
                found.append((first, stretch))
    return [stretch for _, stretch in sorted(found, key=lambda pair: pair[0])]
