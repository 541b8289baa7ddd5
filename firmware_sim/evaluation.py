"""Plays walks through the controller and scores its landings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from firmware_sim.landings import LEADS, mean_of, score, true_landings
from tripcore import Controller, InputError, Walk
from tripcore.gait.profile import Profile
from tripcore.gait.training import fit_prior

Scores = dict[float, NDArray[Any]]  # landings.SCORE rows, by lead
PredictorName = Literal["default", "paper"]
WARM_UP = 2  # swings that are not scored
SHORT_PASS = 3.0  # s; a shorter walk is scored from its first swing


def ankles_only(walk: Walk) -> Walk:
    return Walk(
        walk.t, walk.left_ankle, walk.right_ankle, belt_velocity=walk.belt_velocity, name=walk.name
    )


def with_pelvis(walk: Walk) -> Walk:
    return replace(ankles_only(walk), pelvis=walk.pelvis)


FEEDS: dict[str, Callable[[Walk], Walk]] = {
    "ankles": ankles_only,
    "pelvis": with_pelvis,
    "all": lambda walk: walk,
}


def deal_people(walks: Sequence[Walk], folds: int) -> list[list[str]]:
    """The people of each fold. Every walk must have its `person`: see people.py."""
    samples: dict[str, int] = {}
    for walk in walks:
        if not walk.person:
            raise InputError(f"the walk '{walk.name}' has no person, so it cannot be held out")
        samples[walk.person] = samples.get(walk.person, 0) + len(walk.t)
    if len(samples) < 2:
        raise InputError(f"folds need two people, and all these walks are of {''.join(samples)}")
    # Dealt out by length, so that no group takes several of the long walks from the others.
    people = sorted(samples, key=lambda person: (-samples[person], person))
    return [people[fold::folds] for fold in range(min(folds, len(people)))]


def priors_without(walks: Sequence[Walk], folds: int) -> Iterator[tuple[list[Walk], Profile]]:
    """Groups of walks, each with a prior that was fitted to none of their people."""
    for left_out in deal_people(walks, folds):
        others = [walk for walk in walks if walk.person not in left_out]
        yield [walk for walk in walks if walk.person in left_out], fit_prior(others)


def evaluate(
    walk: Walk,
    predictor: PredictorName = "default",
    profile: Profile | None = None,
    feed: str = "all",
    leads: Iterable[float] = LEADS,
    landings: NDArray[Any] | None = None,
    skipped: int = WARM_UP,
) -> Scores:
    """The controller estimates the belt's velocity itself; the scorer uses the recorded one."""
    verdicts = Controller(predictor=predictor, profile=profile).run(FEEDS[feed](walk))
    landings = true_landings(walk) if landings is None else landings
    skipped = skipped if walk.t[-1] - walk.t[0] >= SHORT_PASS else 0
    return {lead: score(walk, verdicts, lead, landings[skipped:]) for lead in leads}


def pooled(scores: Sequence[Scores]) -> Scores:
    return {lead: np.concatenate([each[lead] for each in scores]) for lead in scores[0]}


def summary(scores: Scores) -> dict[str, float]:
    """Means over the landings that were predicted. Where no lead is named, it is 300 ms."""
    middle = scores[0.3]
    return {
        "landings": len(middle),
        "predicted_percent": 100 * mean_of(np.isfinite(middle["error"]).astype(float)),
        **{f"error_{lead * 1000:.0f}ms_cm": 100 * mean_of(scores[lead]["error"]) for lead in LEADS},
        "inside_95_percent": 100 * mean_of(np.concatenate([scores[at]["inside"] for at in LEADS])),
        "next_but_one_cm": 100 * mean_of(middle["next_error"]),
        "landing_time_ms": 1000 * mean_of(middle["time_error"]),
        "toe_clearance_mm": 1000 * mean_of(middle["clearance_error"]),
    }
