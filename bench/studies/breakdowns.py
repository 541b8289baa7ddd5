"""The figures of docs/safety.md: dead and wrong inputs, and how often sound ones are doubted.

python -m bench.studies.breakdowns [misses] [doubts] [--seed N] [--count N]
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from bridge.labfiles import read_walk
from firmware_sim.contact import Truth
from firmware_sim.evaluation import ankles_only
from firmware_sim.scenarios.breakdowns import BREAKDOWNS
from firmware_sim.scenarios.placing import in_path, swinging_at
from firmware_sim.scenarios.playing import SMALL_VIDEO, Setup, play
from firmware_sim.scenarios.stepping import stepping_trial
from firmware_sim.scenarios.trials import Obstacle, Subject, Trial, seeded_trial
from firmware_sim.scene import Box
from firmware_sim.walks import in_ground_frame
from firmware_sim.walks.stepped import PATTERNS
from tests.data_folder import DATA
from tripcore import Controller, InputError, Level, Reason
from tripcore.series import part_of
from tripcore_cli.output import print_table, with_progress

FEEDS = {"full": Setup(), "ankles": Setup(feed="ankles")}
DOUBTS = Reason(255) | Reason.FEED_STUCK | Reason.POSE_MISMATCH
MISS = (0.45, 0.1)  # s before the contact
WALKS = ("moore_15_pre", "vanderzee_p10_trial3", "wbds_01_T01", "wbds_19_T01")


def walking_trial(subject, seed):
    """9 s of a real walk, on its belt or overground, that ends at a box."""
    random = np.random.default_rng(seed)
    first = int(random.integers(600, len(subject.walk.t) - 600))
    walk = part_of(subject.walk, slice(first, first + 540))
    walk = replace(walk, t=walk.t - walk.t[0])
    walk = walk if random.random() < 0.5 else in_ground_frame(walk)
    truth = Truth(walk)
    shape = Box(0, 0, *random.uniform([0.1, 0.1, 0.1], [0.3, 0.3, 0.3]))
    box = in_path(truth, *swinging_at(truth, 7), shape)
    return Trial(subject, walk, [Obstacle("box", box)], seed), truth.passage(box).time


def slow_trial(seed):
    trial = stepping_trial(PATTERNS[seed % 3], "box", seed)
    return trial, trial.walk.t[-1] - 0.1


def misses(options):
    subjects = [Subject.of(read_walk(DATA / "walks" / f"{name}.npz")) for name in WALKS]
    rows = []
    for name, breakdown in with_progress(list(BREAKDOWNS.items()), "Breaking"):
        row = [name]
        for slow in (False, True):
            missed, delays = [], []
            for seed in range(options.seed, options.seed + options.count):
                trial, contact = (
                    slow_trial(seed) if slow else walking_trial(subjects[seed % 4], seed)
                )
                before = np.random.default_rng(seed).uniform(0.6, 0.6 * contact)
                trial = replace(trial, breakdown=breakdown.during(contact - before))
                feeds = list(FEEDS.values())[: 1 if breakdown.aside else 2]
                for feed, run in zip(FEEDS, play(trial, feeds, SMALL_VIDEO), strict=False):
                    t, clear = run.walk.t, run.log["level"] == Level.CLEAR
                    missed.append(clear[(t > contact - MISS[0]) & (t < contact - MISS[1])].all())
                    first = t.searchsorted(contact - before)
                    noticed = np.append(~clear[first:-1], True).argmax()
                    pelvis = in_ground_frame(run.walk).pelvis[[first, first + noticed], :2]
                    if clear[first - 1]:
                        delays.append((noticed / 60, np.linalg.norm(pelvis[1] - pelvis[0])))
                    if missed[-1]:
                        print(f"missed: {name}, slow={slow}, {feed}, seed {seed}, {before:.1f} s")
            seconds, metres = np.percentile(delays, [50, 95], axis=0).T
            row.append(f"{sum(missed)} of {len(missed)}")
            row.append("{:.2f}, {:.2f}".format(*(metres if slow else seconds)))
        rows.append(row)
    header = ["", "walking: missed", "s clear: median, 95%", "exoskeleton: missed", "m clear"]
    print_table("Breakdowns", header, rows)


def doubts(options):
    """Level walks get a camera and a box beside their end; the others only the feed."""
    counts, ticks = defaultdict(Counter), Counter()
    paths = [*sorted(DATA.glob("walks/*.npz")), *sorted(DATA.glob("overground/**/*.npz"))]
    for number, path in enumerate(with_progress(paths, "Walking")):
        activity = str(np.load(path).get("activity", "straight"))
        if activity == "other_nonwalking":
            continue
        walk = read_walk(path)
        try:
            subject = (
                Subject.of(walk) if activity in ("straight", "turning", "start_stop") else None
            )
        except InputError:
            subject = None
        if subject:
            trial = seeded_trial(subject, "far", options.seed + number, on_belt=True)
            found = [run.log["reasons"] for run in play(trial, list(FEEDS.values()), SMALL_VIDEO)]
        else:
            bare = ankles_only(walk)
            found = [Controller().run(each)["assessment"]["reasons"] for each in (walk, bare)]
        for feed, reasons in zip(FEEDS, found, strict=True):
            ticks[feed] += len(reasons)
            counts[feed]["any"] += np.count_nonzero(reasons & DOUBTS)
            for reason in DOUBTS:
                counts[feed][reason.name] += (raised := np.count_nonzero(reasons & reason))
                if raised and options.verbose:
                    print(
                        path.stem, activity, feed, reason.name, raised, np.argmax(reasons & reason)
                    )
    rows = [
        (feed, ticks[feed], *(f"{n / ticks[feed]:.3%}" for n in counts[feed].values()))
        for feed in FEEDS
    ]
    for row in zip(["feed", "ticks", *counts["full"]], *rows, strict=True):
        print(*row, sep="\t")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=["misses", "doubts"])
    parser.add_argument("--seed", type=int, default=5000, help="seeds below 2,000 were tuned on")
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    for part in options.parts:
        {"misses": misses, "doubts": doubts}[part](options)


if __name__ == "__main__":
    main()
