"""The results of `tripcore sim`, as data and as tables."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from firmware_sim.contact import SIDES
from firmware_sim.scenarios import figures
from firmware_sim.scenarios.figures import Share
from firmware_sim.scenarios.playing import Run
from firmware_sim.scenarios.scoring import Score
from firmware_sim.scenarios.step_scoring import StepScore, step_figures
from firmware_sim.scenarios.suite import Results
from tripcore import Level
from tripcore.terrain.ahead import GroundAhead
from tripcore_cli.output import print_table

MEANINGS = {  # of each figure, and its target
    "warned": ("contacts warned of before they happen (3 cm or more)", "99%"),
    "450 ms ahead": ("... with a lead of 450 ms or more", "95%"),
    "trip in time": ("... with trip in that swing, 100 ms or more before", "95%"),
    "false a step": ("false warnings a step (empty floor, passes by 15 cm or more)", "0.1%"),
    "trip at 5-15 cm": ("passes by 5 to 15 cm that raise trip", "10%"),
    "unknown ticks": ("ticks of steady walking that are unknown", "2%"),
    "contacts left": ("contacts left when the advice is followed", "5%"),
    "stop, up to 15 cm": ("stop, at obstacles up to 15 cm high", "10%"),
    "stop, higher": ("stop, at higher ones", ""),
}


STEP_MEANINGS = {
    "clear into a box": "clear at the trigger of a step into a box of 8 cm or more",
    "clear from standing": "... of the first step, 10 to 30 cm from a box or a drop",
    "clear when switched on": "... when switched on just before one",
    "450 ms ahead": "contacts warned of 450 ms or more ahead",
    "trip in time": "... with trip in that swing, 100 ms or more before",
    "false a step": "false warnings a step, on an empty floor",
    "clear on empty floor": "clear at the trigger there, from the fifth step",
    "clear with encoders": "... with a feed that repeats exactly at rest",
    "clear before a wall": "clear when standing 0.8 m from a wall",
}


def _main_figures(results: Results) -> dict[str, Share]:
    advice = figures.advice_figures(results.ignored, results.followed)
    return figures.warning_figures(results.steady) | advice


def suite_data(results: Results) -> dict[str, Any]:
    return {
        "figures": {name: asdict(share) for name, share in _main_figures(results).items()},
        "distinct_swings": len({e.swing for e in figures.contacts(results.steady)}),
        "passes": {
            gap: {level: asdict(share) for level, share in row.items()}
            for gap, row in figures.near_misses(results.steady).items()
        },
        "late": figures.late_figures(results.late),
    }


def print_suite(results: Results, title: str) -> None:
    rows = [
        (MEANINGS[name][0], share, "{:.1%} to {:.1%}".format(*share.interval()), MEANINGS[name][1])
        for name, share in _main_figures(results).items()
    ]
    print_table(title, ["", "measured", "95% interval", "target"], rows)
    near = figures.near_misses(results.steady)
    rows_by_gap = [(gap, row["warning"], row["trip"]) for gap, row in near.items()]
    print_table("Passes with no contact", ["gap", "any warning", "trip"], rows_by_gap)
    late = figures.late_figures(results.late)
    cells = ["-" if math.isnan(value) else f"{value:.3g}" for value in late.values()]
    print_table("Obstacles that appear under 1 s before the contact", list(late), [cells])


def steps_data(scores: Sequence[StepScore]) -> dict[str, Any]:
    return {name: asdict(share) for name, share in step_figures(scores).items()}


def print_steps(scores: Sequence[StepScore]) -> None:
    rows = [
        (STEP_MEANINGS[name], share, "{:.1%} to {:.1%}".format(*share.interval()))
        for name, share in step_figures(scores).items()
    ]
    print_table("Exoskeleton gaits in simulated scenes", ["", "measured", "95% interval"], rows)


def print_scene(score: Score, title: str) -> None:
    rows = [
        (
            e.kind,
            f"{100 * e.height:g}",
            f"{e.time:.2f}",
            "contact" if e.contact else f"passed by {100 * e.gap:.0f} cm",
            "trip" if e.tripped else "caution" if e.cautioned else "none",
            f"{e.lead:.2f}" if e.lead and e.contact else "-",
            "in time" if e.stopped_in_time else "late" if e.stopped else "-",
        )
        for e in score.encounters
    ]
    header = ["obstacle", "height, cm", "time, s", "what happened", "warning", "lead, s", "stop"]
    print_table(title, header, rows)
    if any(e.stopped and e.contact for e in score.encounters):
        print("A recorded walker cannot halt, and walks on after a stop.")
    print(f"False warnings: {score.false_warnings} in {score.free_steps} free steps.")
    print(f"Unknown in steady walking: {Share(score.unknown_ticks, score.steady_ticks)} ticks.")


def climb_data(run: Run) -> list[dict[str, Any]]:
    """For each step: what was said at its trigger, and whether its swing raised `trip`."""
    assert run.trial.stepped is not None
    steps = []
    for step in run.trial.stepped.steps:
        trigger, swing = run.rows_of(step)
        ground = GroundAhead.of(
            dict(zip(GroundAhead._fields, run.log["ground"][trigger], strict=True))
        )
        steps.append(
            {
                "lifts": step.lifts,
                "foot": SIDES[step.foot],
                "rise": step.levels[1] - step.levels[0],
                "level": Level(run.log["level"][trigger]).name.lower(),
                "trip": bool((run.log["level"][swing] == Level.TRIP).any()),
                "ground": ground.in_words(),
            }
        )
    return steps


def print_climb(run: Run, title: str) -> None:
    rows = [
        (
            f"{s['lifts']:.1f}",
            s["foot"],
            f"{s['rise']:z.2f}",
            s["level"],
            "trip" * s["trip"],
            s["ground"],
        )
        for s in climb_data(run)
    ]
    print_table(
        title, ("lifts, s", "foot", "rise, m", "at the trigger", "in swing", "ground"), rows
    )
