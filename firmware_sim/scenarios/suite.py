"""Rounds of seeded trials over a set of walks, or over an exoskeleton's gaits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from firmware_sim.contact import Truth
from firmware_sim.scenarios.playing import Setup, Video, play
from firmware_sim.scenarios.scoring import Score, score
from firmware_sim.scenarios.step_scoring import StepScore, step_score
from firmware_sim.scenarios.stepping import Situation, stepping_trial
from firmware_sim.scenarios.trials import Placement, Subject, seeded_trial
from firmware_sim.walks.stepped import PATTERNS, Pattern

ROUND: tuple[Placement, ...] = ("in path", "in path", "near", "far", "empty", "late", "advised")
STEP_ROUND: tuple[Situation, ...] = (
    "box",
    "box",
    "low",
    "standing",
    "switched on",
    "wall",
    "empty",
)

StepJob = tuple[Pattern, Situation, int]  # and the seed


@dataclass(frozen=True)
class Job:
    subject: Subject
    placement: Placement
    seed: int


@dataclass
class Results:
    """Of one setup."""

    steady: list[Score] = field(default_factory=list)  # obstacles that were there from afar
    late: list[Score] = field(default_factory=list)
    ignored: list[Score] = field(default_factory=list)  # the trials of `followed`, in open loop
    followed: list[Score] = field(default_factory=list)


def jobs(
    subjects: Sequence[Subject], seed: int, rounds: int, placements: Sequence[Placement] = ROUND
) -> list[Job]:
    random = np.random.default_rng(seed)
    return [
        Job(subject, placement, int(random.integers(2**31)))
        for _ in range(rounds)
        for placement in placements
        for subject in subjects
    ]


def work(job: Job, setups: Mapping[str, Setup], video: Video, into: Mapping[str, Results]) -> None:
    """Play one job in each setup, and add its scores to that setup's results."""
    on_belt = any(setup.belt_ahead is not None for setup in setups.values())
    trial = seeded_trial(job.subject, job.placement, job.seed, on_belt)
    truth = Truth(trial.walk)
    for name, run in zip(setups, play(trial, list(setups.values()), video), strict=True):
        results, scored = into[name], score(run, truth)
        (results.late if job.placement == "late" else results.steady).append(scored)
        if job.placement == "advised":
            results.ignored.append(scored)
            results.followed.append(score(play(trial, [setups[name]], video, follow=True)[0]))


def step_jobs(
    seed: int, rounds: int, situations: Sequence[Situation] = STEP_ROUND
) -> list[StepJob]:
    random = np.random.default_rng([seed, 7])
    return [
        (pattern, situation, int(random.integers(2**31)))
        for _ in range(rounds)
        for situation in situations
        for pattern in PATTERNS
    ]


def step_work(job: StepJob, setups: Sequence[Setup], video: Video) -> list[StepScore]:
    """A score for each setup."""
    return [step_score(run) for run in play(stepping_trial(*job), setups, video)]
