"""The figures of docs/warnings.md: real gait in simulated scenes.

python -m bench.studies.warning_figures [PART...] [--seed N] [--rounds N]
"""

import argparse

import numpy as np

from bench.studies.warning_subjects import load_subjects
from firmware_sim.faulty_link import Faults
from firmware_sim.scenarios import figures, suite
from firmware_sim.scenarios.placing import KINDS
from firmware_sim.scenarios.playing import SMALL_VIDEO, Setup, Video
from tripcore_cli.output import print_table, with_progress
from tripcore_cli.sim_tables import print_suite

OPEN_LOOP = ("in path", "in path", "in path", "near", "far", "far", "empty")
PAPER = {"predictor": "paper", "checker": "paper"}
FAST = 1.0  # m/s


def played(subjects, options, setups, video, placements, rounds=1.0):
    results = {name: suite.Results() for name in setups}
    jobs = suite.jobs(subjects, options.seed, max(round(rounds * options.rounds), 1), placements)
    for job in with_progress(jobs, "Walking"):
        suite.work(job, setups, video, results)
    return results


def print_rows(title, rows):
    header = ["", *next(iter(rows.values()))]
    print_table(title, header, [(name, *row.values()) for name, row in rows.items()])


def groups(scores):
    """Each way to split the scores, as a test of one score."""
    walkers = dict.fromkeys(score.walker for score in scores)
    return {
        "all": lambda score: True,
        "recorded shoes": lambda score: score.has_shoes,
        "assumed shoes": lambda score: not score.has_shoes,
        "up to 1 m/s": lambda score: score.speed <= FAST,
        "above 1 m/s": lambda score: score.speed > FAST,
        **{walker: lambda score, walker=walker: score.walker == walker for walker in walkers},
    }


def with_intervals(shares):
    return {
        name: "{} ({:.1f}-{:.1f})".format(share, *(100 * np.array(share.interval())))
        for name, share in shares.items()
    }


def headline(subjects, options, video):
    placements = (*OPEN_LOOP, "late", "advised", "advised")
    (results,) = played(subjects, options, {"": Setup()}, video, placements).values()
    print_suite(results, f"{video.intrinsics.width} pixels wide, {video.rate} frames a second")
    warnings, advice = {}, {}
    for name, test in groups(results.steady).items():
        steady, ignored, followed = (
            list(filter(test, scores))
            for scores in (results.steady, results.ignored, results.followed)
        )
        swings = len({encounter.swing for encounter in figures.contacts(steady)})
        warnings[name] = with_intervals(figures.warning_figures(steady)) | {"swings hit": swings}
        advice[name] = figures.advice_figures(ignored, followed)
    print_rows("Warnings by walker", warnings)
    print_rows("Advice by walker", advice)
    met = figures.encounters(results.followed, lambda e: e.height <= figures.HIGHEST_ADVISED)
    stops = {kind: figures.Share.among(e.stopped for e in met if e.kind == kind) for kind in KINDS}
    print_rows("Stops at obstacles up to 15 cm high", {"stop": stops})
    bands = [(f"{risk:.2f}", share) for risk, share in figures.calibration(results.steady)]
    print_table("Risk against what happened", ["mean risk", "contacts"], bands)
    low = figures.encounters(results.steady, lambda e: e.contact and abs(e.height) < figures.LOWEST)
    print("Contacts under 3 cm that were warned of:", figures.Share.among(e.lead > 0 for e in low))
    print("Median lead, s:", np.median([e.lead for e in figures.contacts(results.steady)]))


def compare(subjects, options, title, setups, placements=OPEN_LOOP):
    rows = {}
    for name, results in played(subjects, options, setups, SMALL_VIDEO, placements, 0.4).items():
        errors = [error for score in results.steady for error in score.landing_errors]
        rows[name] = figures.warning_figures(results.steady)
        rows[name]["landing error, cm"] = f"{100 * np.mean(errors):.2f}"
        if results.followed:
            rows[name] |= figures.advice_figures(results.ignored, results.followed)
    print_rows(title, rows)


def feeds(subjects, options):
    setups = {feed: Setup(feed=feed) for feed in ("full", "ankles", "ankle centres")}
    setups["10% loss, 20 ms jitter"] = Setup(link=Faults(loss=0.1, jitter=0.02))
    setups["true pose"] = Setup(true_pose=True)
    compare(subjects, options, "Feeds", setups, (*OPEN_LOOP, "advised"))


def methods(subjects, options):
    setups = {f"sensitivity {s}": Setup({"sensitivity": s}) for s in (0.1, 0.3, 0.5, 0.7, 0.9)}
    setups |= {"paper": Setup(PAPER), "paper, true pose": Setup(PAPER, true_pose=True)}
    compare(subjects, options, "Sensitivity, and the paper's method", setups)


def treadmill(subjects, options):
    on_belts = [subject for subject in subjects if subject.walk.belt_velocity.any()]
    setups = {"no end": Setup(), "0.8 m ahead": Setup(belt_ahead=0.8)}
    compare(on_belts, options, "The belt's length", setups, (*OPEN_LOOP, "advised"))


PARTS = {
    "large": lambda subjects, options: headline(subjects, options, Video()),
    "small": lambda subjects, options: headline(subjects, options, SMALL_VIDEO),
    "feeds": feeds,
    "methods": methods,
    "treadmill": treadmill,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=[*PARTS, "all"], default="all")
    parser.add_argument("--seed", type=int, default=1000, help="seeds below 100 were tuned on")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    subjects = load_subjects()
    for part in PARTS if "all" in options.parts else options.parts:
        PARTS[part](subjects, options)


if __name__ == "__main__":
    main()
