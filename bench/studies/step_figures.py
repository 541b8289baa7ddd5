"""The figures of docs/stepping.md: an exoskeleton's gaits in simulated scenes.

python -m bench.studies.step_figures [--seed N] [--rounds N] [--large] [--tilt DEGREES]
"""

import argparse
from dataclasses import replace
from functools import partial
from multiprocessing import Pool

import numpy as np

from firmware_sim.scenarios import suite
from firmware_sim.scenarios.playing import SMALL_VIDEO, Setup, Video
from firmware_sim.scenarios.step_scoring import step_figures
from firmware_sim.walks.stepped import PATTERNS
from tripcore_cli.output import print_table, with_progress

SETUPS = {"full feed": Setup(), "ankles": Setup(feed="ankles"), "planned": Setup(planned=True)}
# With 25 rounds, each pattern meets 200 boxes.
ROUND = (*["box"] * 8, *["low"] * 2, *["standing"] * 2, "switched on", "wall", *["empty"] * 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000, help="seeds below 100 were tuned on")
    parser.add_argument("--rounds", type=int, default=25)
    parser.add_argument("--large", action="store_true", help="848 x 480 at 30 frames a second")
    parser.add_argument("--tilt", type=float, default=40)
    options = parser.parse_args()
    video = replace(Video() if options.large else SMALL_VIDEO, degrees_down=options.tilt)
    jobs = suite.step_jobs(options.seed, options.rounds, ROUND)
    work = partial(suite.step_work, setups=list(SETUPS.values()), video=video)
    with Pool() as pool:
        by_setup = list(zip(*with_progress(pool.imap(work, jobs), "Stepping"), strict=True))
    groups = dict(zip(SETUPS, by_setup, strict=True))
    groups |= {name: [s for s in by_setup[0] if s.pattern == name] for name in PATTERNS}
    figures = {name: step_figures(scores) for name, scores in groups.items()}
    rows = [
        (name, *(f"{each[name].count}/{each[name].of}" for each in figures.values()))
        for name in figures["full feed"]
    ]
    errors = [[e for s in scores for e in s.landing_errors] for scores in groups.values()]
    rows.append(("landing error, cm", *(f"{100 * np.nanmean(each):.1f}" for each in errors)))
    rows.append(("not predicted", *(f"{np.isnan(each).mean():.2%}" for each in errors)))
    print_table("Exoskeleton gaits, simulated", ["", *groups], rows)
    for name, scores in zip(SETUPS, by_setup, strict=True):
        for job, score in zip(jobs, scores, strict=True):
            if score.contact and score.clear[-1]:
                print("clear at the trigger:", name, job)


if __name__ == "__main__":
    main()
