"""The figures of docs/warnings.md for turns, stops and high steps, in simulated scenes.

python -m bench.studies.free_walking [turns] [over] [--seed N] [--rounds N]
"""

import argparse
from collections import defaultdict

import numpy as np

from bench.studies.breakdowns import FEEDS, is_miss
from bench.studies.priors import prior_without, recorded
from bench.studies.warning_figures import print_rows
from bench.studies.warning_subjects import load_subjects
from firmware_sim.contact import Truth
from firmware_sim.landings import true_landings
from firmware_sim.scenarios import figures
from firmware_sim.scenarios.figures import Share
from firmware_sim.scenarios.playing import SMALL_VIDEO, play
from firmware_sim.scenarios.scoring import encounter_with, score
from firmware_sim.scenarios.stepping_over import stepping_over_trial
from firmware_sim.scenarios.trials import Subject, seeded_trial
from tripcore import Level
from tripcore_cli.output import with_progress

SHORTEST = 8  # s; a shorter walk ends before an obstacle has been approached
SPARE = 0.05  # m


def turns(options):
    walks = [
        walk
        for walk in recorded("overground")
        if walk.activity in ("turning", "start_stop")
        and walk.t[-1] - walk.t[0] > SHORTEST
        and len(set(true_landings(walk)["foot"])) == 2
    ]
    scores, missed = defaultdict(list), defaultdict(list)
    random = np.random.default_rng(options.seed)
    for walk in with_progress(walks[:: options.every], "Walking"):
        subject = Subject.of(walk, walk.person, prior_without(walk.person))
        for placement in ("empty", *["in path"] * options.rounds):
            trial = seeded_trial(subject, placement, int(random.integers(2**31)))
            truth = Truth(trial.walk)
            passages = [(each.box, truth.passage(each.box)) for each in trial.obstacles]
            contacts = [  # where a walk crosses itself, a box may be put down on a foot
                passage.time
                for box, passage in passages
                if passage.contact and passage.time > box.appears_at + figures.IN_VIEW
            ]
            for feed, run in zip(FEEDS, play(trial, FEEDS.values(), SMALL_VIDEO), strict=True):
                scores[feed, placement].append(score(run, truth))
                missed[feed] += [is_miss(run.walk.t, run.log["level"], at) for at in contacts]
    rows = {}
    for feed in FEEDS:
        met, empty = (figures.warning_figures(scores[feed, each]) for each in ("in path", "empty"))
        rows[feed] = {name: met[name] for name in ("warned", "450 ms ahead", "trip in time")}
        rows[feed]["clear into it, seen or not"] = Share.among(missed[feed])
        rows[feed] |= {name: empty[name] for name in ("false a step", "unknown ticks")}
    print_rows("Turns, starts and stops", rows)


def over(options):
    cleared, hit = defaultdict(list), defaultdict(list)
    random = np.random.default_rng(options.seed)
    for subject in with_progress(load_subjects()[:: options.every] * options.rounds, "Walking"):
        trial = stepping_over_trial(subject, int(random.integers(2**31)))
        truth = Truth(trial.walk)
        for feed, run in zip(FEEDS, play(trial, FEEDS.values(), SMALL_VIDEO), strict=True):
            for met in (encounter_with(run, truth, obstacle) for obstacle in trial.obstacles):
                if met.contact and met.in_view >= figures.IN_VIEW:
                    hit[feed].append(met)
                elif met.gap >= SPARE:
                    level = run.log["level"][run.walk.t.searchsorted(met.time) - 1]
                    cleared[feed].append(level != Level.TRIP)
    rows = {
        feed: {
            "5 cm to spare: no trip": Share.among(cleared[feed]),
            "not enough: warned": Share.among(met.lead > 0 for met in hit[feed]),
            "... trip in time": Share.among(met.trip_in_time for met in hit[feed]),
        }
        for feed in FEEDS
    }
    print_rows("Stepping over a box", rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=["turns", "over"])
    parser.add_argument("--seed", type=int, default=1000, help="seeds below 100 were tuned on")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--every", type=int, default=1, help="use every so many of the walks")
    options = parser.parse_args()
    for part in options.parts:
        {"turns": turns, "over": over}[part](options)


if __name__ == "__main__":
    main()
