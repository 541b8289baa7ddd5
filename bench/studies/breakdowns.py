"""The figures of docs/safety.md: dead and wrong inputs, and how often sound ones are doubted.

python -m bench.studies.breakdowns [misses] [lanes] [senders] [doubts] [--seed N] [--count N]
"""

import argparse
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from bench.studies.priors import recorded
from bridge.labfiles import read_walk
from bridge.wire.messages import pack_feet
from firmware_sim.contact import Truth
from firmware_sim.evaluation import ankles_only
from firmware_sim.scenarios.breakdowns import BREAKDOWNS
from firmware_sim.scenarios.placing import in_path, swinging_at
from firmware_sim.scenarios.playing import SMALL_VIDEO, Setup, play
from firmware_sim.scenarios.scoring import encounter_with
from firmware_sim.scenarios.stepping import stepping_trial
from firmware_sim.scenarios.trials import Obstacle, Subject, Trial, seeded_trial
from firmware_sim.scene import Box
from firmware_sim.walks import in_ground_frame
from firmware_sim.walks.stepped import PATTERNS
from tests.data_folder import DATA
from tests.loop import rig
from tripcore import Controller, InputError, Level, Reason
from tripcore.series import part_of
from tripcore_cli.output import print_table, with_progress

FEEDS = {"full": Setup(), "ankles": Setup(feed="ankles")}
DOUBTS = Reason(255) | Reason.FEED_STUCK | Reason.POSE_MISMATCH
MISS = (0.45, 0.1)  # s before the contact
WALKS = ("moore_15_pre", "vanderzee_p10_trial3", "wbds_01_T01", "wbds_19_T01")


def walking_trial(seed):
    """9 s of a real walk, on its belt or overground, that ends at a box."""
    random = np.random.default_rng(seed)
    walks = [walk for walk in recorded("walks") if walk.name.startswith(WALKS)]
    subject = Subject.of(walks[random.integers(len(walks))])
    first = int(random.integers(600, len(subject.walk.t) - 600))
    walk = part_of(subject.walk, slice(first, first + 540))
    walk = replace(walk, t=walk.t - walk.t[0])
    walk = walk if random.random() < 0.5 else in_ground_frame(walk)
    truth = Truth(walk)
    shape = Box(0, 0, *random.uniform([0.1, 0.1, 0.1], [0.3, 0.3, 0.3]))
    box = in_path(truth, *swinging_at(truth, 7), shape)
    return Trial(subject, walk, [Obstacle("box", box)], seed), truth.passage(box).time


def slow_trial(seed):
    trial = stepping_trial(PATTERNS[seed % 4], "box", seed)
    return trial, trial.walk.t[-1] - 0.1


def turning_trial(seed):
    """A real walk with turns, up to a box that has been in view for a second."""
    random = np.random.default_rng(seed)
    walks = [w for w in recorded("overground") if w.activity == "turning" and len(w.t) > 600]
    while True:
        subject = Subject.of(walks[random.integers(len(walks))])
        truth = Truth(walk := part_of(subject.walk, slice(600)))
        shape = Box(0, 0, *random.uniform([0.1, 0.1, 0.1], [0.3, 0.3, 0.3]))
        box = in_path(truth, *swinging_at(truth, random.uniform(5, 9)), shape)
        trial = Trial(subject, walk, [Obstacle("box", box)], seed)
        met = encounter_with(play(trial, [Setup()], SMALL_VIDEO)[0], truth, trial.obstacles[0])
        if met.contact and met.time > 4 and met.in_view >= 1:
            return trial, met.time


def is_miss(t, levels, contact):
    return (levels[(t > contact - MISS[0]) & (t < contact - MISS[1])] == Level.CLEAR).all()


def misses(options):
    seeds = range(options.seed, options.seed + options.count)
    gaits = {
        name: [make(seed) for seed in seeds]
        for name, make in (
            ("walking", walking_trial), ("turning", turning_trial), ("exoskeleton", slow_trial)
        )
    }  # fmt: skip
    rows = []
    for name, breakdown in with_progress(list(BREAKDOWNS.items()), "Breaking"):
        row = [name]
        for gait, trials in gaits.items():
            missed, delays = [], []
            for trial, contact in trials:
                random = np.random.default_rng([trial.seed, len(rows)])
                start = contact - random.uniform(0.6, 0.6 * contact)
                broken = replace(trial, breakdown=breakdown.drawn(random).during(start))
                for feed, run in zip(FEEDS, play(broken, FEEDS.values(), SMALL_VIDEO), strict=True):
                    t, clear = run.walk.t, run.log["level"] == Level.CLEAR
                    missed.append(is_miss(t, run.log["level"], contact))
                    first = t.searchsorted(start)
                    noticed = np.append(~clear[first:-1], True).argmax()
                    pelvis = in_ground_frame(run.walk).pelvis[[first, first + noticed], :2]
                    if clear[first - 1]:
                        delays.append((noticed / 60, np.linalg.norm(pelvis[1] - pelvis[0])))
                    if missed[-1]:
                        print(
                            f"missed: {name}, {gait}, {feed}, {trial.seed}, {contact - start:.1f}"
                        )
            seconds, metres = np.percentile(delays or [(np.nan, np.nan)], [50, 95], axis=0).T
            row.append(f"{sum(missed)} of {len(missed)}")
            row.append("{:.2f}, {:.2f}".format(*(metres if gait == "exoskeleton" else seconds)))
        rows.append(row)
    header = [cell for gait in gaits for cell in (f"{gait}: missed", "clear: median, 95%")]
    print_table("Breakdowns; clear for s, or m in an exoskeleton", ["", *header], rows)


def lanes(options):
    """A belt's rectangle is set, and the feed travels out of it toward a box."""
    missed = []
    for seed in with_progress(range(options.seed, options.seed + 2 * options.count), "Walking"):
        trial, contact = (walking_trial if seed % 2 else slow_trial)(seed)
        trial = replace(trial, walk=in_ground_frame(trial.walk))
        start, box = trial.walk.pelvis[0, :2], trial.obstacles[0].box
        reach = abs([box.x, box.y] - start).max() * np.random.default_rng(seed).uniform(0.4, 1)
        lane = {"belt_rectangle": (*(start - reach), *(start + reach))}
        setups = [replace(setup, options=lane) for setup in FEEDS.values()]
        for run in play(trial, setups, SMALL_VIDEO):
            missed.append(is_miss(run.walk.t, run.log["level"], contact))
    print(f"Out of the belt's rectangle: {sum(missed)} of {len(missed)} missed")


def senders(options):
    """Through the loop's sockets, a script sends a standing pose beside the wearer's feet."""
    missed = []
    for seed in with_progress(range(options.seed, options.seed + options.count), "Walking"):
        trial, contact = walking_trial(seed)
        random = np.random.default_rng(seed)
        start, later = contact - random.uniform(0.6, 4), 10 ** random.uniform(-2, 4)
        every, levels = random.choice([1, 2, 6]), []
        with ExitStack() as closer:
            lab, script = rig.Rig(closer), closer.enter_context(rig.udp())
            wearer = rig.Wearer(lab, trial.walk, [trial.obstacles[0].box])
            for number, t in enumerate(trial.walk.t):
                if t > start and number % every == 0:
                    standing = pack_feet(number, t + later, [0, 0.1, 0.08], [0, -0.1, 0.08])
                    rig.send_all(script, lab.loop.inlet, [standing])
                levels.append(lab.tick(*wearer.next_datagrams()).level)
        missed.append(is_miss(trial.walk.t, np.array(levels), contact))
    print(f"A second sender: {sum(missed)} of {len(missed)} missed")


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


PARTS = {"misses": misses, "lanes": lanes, "senders": senders, "doubts": doubts}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--seed", type=int, default=5000, help="seeds below 2,000 were tuned on")
    parser.add_argument("--count", type=int, default=12)
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    for part in options.parts:
        PARTS[part](options)


if __name__ == "__main__":
    main()
