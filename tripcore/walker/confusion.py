"""How well a gallery names walkers whose names are known."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tripcore.walker.evidence import Match

STRANGER = "(stranger)"


@dataclass
class Confusion:
    names: Sequence[str]  # of the enrolled; any other walker is a stranger
    trials: list[tuple[str, Match]] = field(default_factory=list)  # who walked, and the answer

    @property
    def labels(self) -> list[str]:
        return [*self.names, STRANGER]

    def matrix(self) -> NDArray[np.int64]:
        """Counts, by who walked (rows) and who was named (columns), in the order of `labels`."""
        places: dict[str | None, int] = {name: place for place, name in enumerate(self.names)}
        counts = np.zeros((len(places) + 1, len(places) + 1), np.int64)
        for walker, match in self.trials:
            counts[places.get(walker, -1), places.get(match.name, -1)] += 1
        return counts

    def shares(self) -> dict[str, float]:
        """NaN where there was no such trial. `accuracy` is that of the nearest name."""
        counts = self.matrix()
        enrolled, strangers = counts[:-1].sum() or np.nan, counts[-1].sum() or np.nan
        return {
            "accuracy": sum(walker == match.best for walker, match in self.trials) / enrolled,
            "enrolled_misnamed": (counts[:-1, :-1].sum() - counts[:-1].trace()) / enrolled,
            "enrolled_rejected": counts[:-1, -1].sum() / enrolled,
            "strangers_rejected": counts[-1, -1] / strangers,
        }
