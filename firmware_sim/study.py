"""A study's scores, summed up by walk, by person and by activity."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from firmware_sim.evaluation import Scores, pooled, summary
from firmware_sim.landings import mean_of
from tripcore.walk import Floats

LEAD = 0.3  # s before the landing, for all that names no other
Figures = dict[str, float]


@dataclass(frozen=True)
class Scored:
    """One walk, by one method."""

    walk: str
    person: str
    activity: str
    scores: Scores

    def errors(self) -> Floats:
        """In cm, of the landings that were predicted."""
        errors = 100 * self.scores[LEAD]["error"]
        return np.asarray(errors[np.isfinite(errors)])


def grouped(walks: Iterable[Scored], label: Callable[[Scored], str]) -> dict[str, list[Scored]]:
    groups: dict[str, list[Scored]] = {}
    for walk in walks:
        groups.setdefault(label(walk), []).append(walk)
    return dict(sorted(groups.items()))


def errors_by_person(walks: Iterable[Scored]) -> dict[str, Floats]:
    groups = grouped(walks, lambda walk: walk.person).items()
    errors = {person: np.concatenate([walk.errors() for walk in own]) for person, own in groups}
    return {person: own for person, own in errors.items() if len(own)}


def figures_of(walks: Sequence[Scored]) -> Figures:
    """With the mean over people, and half its 95% interval: over landings, for one person."""
    from scipy.stats import t

    errors, people = np.concatenate([walk.errors() for walk in walks]), errors_by_person(walks)
    means = np.array([own.mean() for own in people.values()])
    samples = means if len(means) > 1 else errors
    count = len(samples)
    interval = t.ppf(0.975, count - 1) * samples.std(ddof=1) / count**0.5 if count > 1 else np.nan
    return summary(pooled([walk.scores for walk in walks])) | {
        "spread_cm": float(errors.std(ddof=1)) if len(errors) > 1 else np.nan,
        "people": len(people),
        "over_people_cm": mean_of(means),
        "interval_cm": float(interval),
    }


def on_same_landings(methods: dict[str, list[Scored]]) -> dict[str, list[Scored]]:
    """Only those that every method predicted, at each lead."""
    same: dict[str, list[Scored]] = {method: [] for method in methods}
    for of_walk in zip(*methods.values(), strict=True):
        shared = {
            lead: np.all([np.isfinite(each.scores[lead]["error"]) for each in of_walk], axis=0)
            for lead in of_walk[0].scores
        }
        for kept, each in zip(same.values(), of_walk, strict=True):
            scores = {lead: rows[shared[lead]] for lead, rows in each.scores.items()}
            kept.append(replace(each, scores=scores))
    return same
