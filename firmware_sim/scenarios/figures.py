"""The figures that many scores add up to."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from firmware_sim.scenarios.scoring import REACTION, WIDE_MISS, Encounter, Score

LOWEST = 0.03  # m: lower obstacles are reported apart
IN_VIEW = 1.0  # s
HIGHEST_ADVISED = 0.15  # m
NEAR_GAPS = (0.0, 0.025, 0.05, 0.10, WIDE_MISS, 0.20, 0.30)  # m
RISK_BANDS = (0.0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01)


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @classmethod
    def among(cls, flags: Iterable[bool]) -> "Share":
        listed = list(flags)
        return cls(sum(listed), len(listed))

    @property
    def value(self) -> float:
        return self.count / self.of if self.of else math.nan

    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval. Replays of one swing are alike, so the true one is wider."""
        from scipy.stats import binomtest

        if not self.of:
            return 0, 1
        low, high = binomtest(min(self.count, self.of), self.of).proportion_ci(method="wilson")
        return float(low), float(high)

    def __str__(self) -> str:
        return (
            f"{self.value:.{2 if 0 < self.value < 0.01 else 1}%} of {self.of}" if self.of else "-"
        )


def encounters(scores: Iterable[Score], test: Callable[[Encounter], bool]) -> list[Encounter]:
    """Those that were in view for long enough, and pass `test`."""
    return [e for score in scores for e in score.encounters if e.in_view >= IN_VIEW and test(e)]


def contacts(scores: Iterable[Score]) -> list[Encounter]:
    return encounters(scores, lambda e: e.contact and abs(e.height) >= LOWEST)


def warning_figures(scores: Sequence[Score]) -> dict[str, Share]:
    met = contacts(scores)
    near = encounters(scores, lambda e: 0.05 <= e.gap < WIDE_MISS)
    return {
        "warned": Share.among(e.lead > 0 for e in met),
        "450 ms ahead": Share.among(e.lead >= REACTION for e in met),
        "trip in time": Share.among(e.trip_in_time for e in met),
        "false a step": Share(
            sum(s.false_warnings for s in scores), sum(s.free_steps for s in scores)
        ),
        "trip at 5-15 cm": Share.among(e.tripped for e in near),
        "unknown ticks": Share(
            sum(s.unknown_ticks for s in scores), sum(s.steady_ticks for s in scores)
        ),
    }


def advice_figures(ignored: Sequence[Score], followed: Sequence[Score]) -> dict[str, Share]:
    """From the same trials, played both ways. A `stop` in time counts as no contact."""
    pairs = [
        (before, after)
        for plain, bent in zip(ignored, followed, strict=True)
        for before, after in zip(plain.encounters, bent.encounters, strict=True)
        if before.in_view >= IN_VIEW
    ]
    without = sum(before.contact for before, _ in pairs)
    low = [after for before, after in pairs if before.height <= HIGHEST_ADVISED]
    return {
        "contacts left": Share(sum(e.contact and not e.stopped_in_time for _, e in pairs), without),
        "stop, up to 15 cm": Share.among(e.stopped for e in low),
        "stop, higher": Share.among(e.stopped for _, e in pairs if e.height > HIGHEST_ADVISED),
    }


def near_misses(scores: Sequence[Score]) -> dict[str, dict[str, Share]]:
    passes = encounters(scores, lambda e: not e.contact)
    return {
        f"{100 * low:g} to {100 * high:g} cm": {
            "warning": Share.among(e.cautioned for e in passes if low <= e.gap < high),
            "trip": Share.among(e.tripped for e in passes if low <= e.gap < high),
        }
        for low, high in pairwise(NEAR_GAPS)
    }


def calibration(scores: Sequence[Score]) -> list[tuple[float, Share]]:
    """For each band of the risk given: its mean, and how often a contact followed."""
    bands = [
        encounters(scores, lambda e, low=low, high=high: low <= e.risk < high)  # type: ignore[misc]
        for low, high in pairwise(RISK_BANDS)
    ]
    return [
        (sum(e.risk for e in band) / len(band), Share.among(e.contact for e in band))
        for band in bands
        if band
    ]


def late_figures(scores: Sequence[Score]) -> dict[str, float]:
    """Of contacts with obstacles that appeared in view, less than IN_VIEW before."""
    late = [
        e
        for score in scores
        for e in score.encounters
        if e.contact and abs(e.height) >= LOWEST and e.in_view < IN_VIEW
    ]
    times = [e.noticed_after for e in late if e.in_view > 0 and e.lead > 0] or [math.nan]
    return {
        "contacts": len(late),
        "never in view": sum(e.in_view == 0 for e in late),
        "warned": sum(e.lead > 0 for e in late),
        "median s to warn": float(np.median(times)),
        "95th percentile": float(np.percentile(times, 95)),
    }
