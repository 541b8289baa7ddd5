"""Holds a run on an exoskeleton's gait against the truth: what did it say as each step was due?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firmware_sim.contact import Truth
from firmware_sim.scenarios.figures import IN_VIEW, LOWEST, Share
from firmware_sim.scenarios.playing import Run
from firmware_sim.scenarios.scoring import REACTION, Encounter, encounter_with
from tripcore import Level
from tripcore.series import runs

SETTLED_STEPS = 4  # in which the wearer crosses the ground that the camera never saw
AHEAD = 0.3  # s before a landing


@dataclass(frozen=True)
class StepScore:
    pattern: str
    situation: str
    exact_feed: bool
    clear: list[bool]  # at each step's trigger
    warnings: int
    contact: Encounter | None
    landing_errors: list[float]  # m, AHEAD of each landing


def step_score(run: Run) -> StepScore:
    stepped, t, level = run.trial.stepped, run.walk.t, run.log["level"]
    assert stepped is not None
    strides = [[s for s in foot if s.start < len(t)] for foot in stepped.strides()]
    contact, until = None, t[-1]
    if run.trial.obstacles:
        met = encounter_with(run, Truth(run.walk, strides), run.trial.obstacles[0])
        if met and met.contact:
            contact, until = met, met.time
    steps = [step for step in stepped.steps if step.lifts <= until]
    triggers = [run.rows_of(step)[0] for step in steps]
    ankles = (run.walk.left_ankle, run.walk.right_ankle)
    errors = [
        run.log["landing"][t.searchsorted(step.lands - AHEAD), step.foot]
        - ankles[step.foot][t.searchsorted(step.lands), :2]
        for step in steps[SETTLED_STEPS:]
        if step.lands < t[-1]
    ]
    return StepScore(
        pattern=run.trial.subject.walker,
        situation=run.trial.placement,
        exact_feed=stepped.gait.noise == 0,
        clear=(level[triggers] == Level.CLEAR).tolist(),
        warnings=len(runs(level >= Level.CAUTION)[0]),
        contact=contact,
        landing_errors=[float(np.hypot(*error)) for error in errors],
    )


def step_figures(scores: Sequence[StepScore]) -> dict[str, Share]:
    def of(*situations: str) -> list[StepScore]:
        return [score for score in scores if score.situation in situations]

    def clear_at_last(*situations: str) -> Share:
        return Share.among(score.clear[-1] for score in of(*situations))

    def available(floors: list[StepScore]) -> Share:
        return Share.among(clear for score in floors for clear in score.clear[SETTLED_STEPS:])

    met = [s.contact for s in of("box", "low", "standing") if s.contact]
    seen = [each for each in met if each.in_view >= IN_VIEW and abs(each.height) >= LOWEST]
    empty = of("empty")
    return {
        "clear into a box": clear_at_last("box"),
        "clear from standing": clear_at_last("standing"),
        "clear when switched on": clear_at_last("switched on"),
        "450 ms ahead": Share.among(each.lead >= REACTION for each in seen),
        "trip in time": Share.among(each.trip_in_time for each in seen),
        "false a step": Share(sum(s.warnings for s in empty), sum(len(s.clear) for s in empty)),
        "clear on empty floor": available(empty),
        "clear with encoders": available([score for score in empty if score.exact_feed]),
        "clear before a wall": clear_at_last("wall"),
    }
