"""The figures of docs/gait.md: `python -m bench.studies.gait [PART...]`.

Every walk is scored with a prior that was fitted without its person (priors.py).
"""

import sys

import numpy as np

from bench.studies import gait_paths
from bench.studies.priors import prior_without, recorded
from firmware_sim.evaluation import FEEDS, ankles_only, evaluate, pooled, summary
from firmware_sim.landings import mean_of, true_landings
from firmware_sim.study import LEAD, Scored, figures_of, grouped
from firmware_sim.walks import in_ground_frame, resampled, with_full_body
from tests.data_folder import DATA
from tests.gait import walks as changed
from tripcore import Controller
from tripcore.codes import Reason
from tripcore.gait.training import SHARP, fit_profile

FOLDER = DATA / "walks"
LONG = ("moore", "vanderzee", "wbds")
GROUPS = [LONG, ("gaitalytics",), ("gaitmap",), ("camargo",), ("schreiber",), ("parkinson",)]
UNKNOWN = Reason.LEARNING | Reason.GAIT_UNPREDICTABLE | Reason.BELT_MISMATCH
SETTLED = 1.0  # s into an overground file, from which its landings are scored


def free(walks):
    """Also the sharp recordings by themselves, since the others leak a little of the future."""
    truths = [(found := true_landings(w))[found["time"] >= w.t[0] + SETTLED] for w in walks]
    for feed in FEEDS:
        scored = []
        for walk, truth in zip(walks, truths, strict=True):
            prior = prior_without(walk.person)
            scores = evaluate(walk, "default", prior, feed, landings=truth, skipped=0)
            scored.append(Scored(walk.name, walk.person, walk.activity, scores))
            if walk.source_rate >= SHARP:
                scored.append(Scored(walk.name, walk.person, f"{walk.activity}, sharp", scores))
        for name, group in grouped(scored, lambda each: each.activity).items():
            held = mean_of(pooled([each.scores for each in group])[LEAD]["inside"])
            figures = figures_of(group) | {"inside_at_300ms": 100 * held}
            print(f"{feed:7}{name:24}", *(f"{value:6.1f}" for value in figures.values()))
    print(*figures)


def show(title, scores):
    scores = pooled(scores)
    figures = summary(scores) | {
        "next_inside": 100 * mean_of(scores[0.3]["next_inside"]),
        "heel_strike_ms": 1000 * mean_of(scores[0.3]["heel_strike_error"]),
    }
    if title == "":
        print(" " * 34, *figures)
    else:
        print(f"{title:34}", *(f"{value:7.2f}" for value in figures.values()), flush=True)


def landings(walk):
    with np.load(FOLDER / f"{walk.name.partition('.')[0]}.npz") as file:
        return true_landings(walk, [file.get(f"{s}_heel_strike", []) for s in ("left", "right")])


def accuracy(walks):
    for group in GROUPS:
        chosen = [walk for walk in walks if walk.name.startswith(group)]
        for method, feed in [*(("default", feed) for feed in FEEDS), ("paper", "ankles")]:
            scores = [
                evaluate(walk, method, prior_without(walk.person), feed, landings=landings(walk))
                for walk in chosen
            ]
            if group is LONG and feed == "ankles" and method == "default":
                show("", scores)
            show(f"{group[0]} {method} {feed}", scores)
        paper = fit_profile([walk for walk in walks if walk.name.startswith("moore_15_pre")])
        others = [walk for walk in chosen if not walk.name.startswith("moore")]
        show(f"{group[0]} paper of another", [evaluate(walk, "paper", paper) for walk in others])


def robustness(walks):
    def speed(walk, to):
        factor = to / np.median(np.hypot(*walk.belt_velocity.T))
        return changed.scaled(walk, length=factor**0.55, time=factor**-0.45)

    cases = {
        "as recorded": lambda walk: walk,
        "overground": in_ground_frame,
        **{f"at {to} m/s": lambda walk, to=to: speed(walk, to) for to in (0.4, 1.2, 1.8)},
        **{f"size x {k}": lambda walk, k=k: changed.sized(walk, k) for k in (0.8, 1.2)},
        "ankle 3 cm off": lambda walk: changed.ankles_moved(with_full_body(walk), 0.03),
        **{f"{rate} Hz": lambda walk, rate=rate: resampled(walk, rate) for rate in (50, 100, 240)},
    }
    faults = {
        "10% lost": lambda walk: changed.lossy(walk, 0.1),
        "0.15 s lost each 3 s": lambda walk: changed.with_gaps(walk, 0.15, 3),
        "2 mm of noise": lambda walk: changed.noisy(walk, 0.002),
        "2 ms of jitter": lambda walk: changed.jittered(walk, 0.002),
    }
    for name, change in (cases | faults).items():
        scores, unknown = [], []
        for walk in walks:
            prior, fed = prior_without(walk.person), ankles_only(change(walk))
            truth = true_landings(walk if name in faults else fed)
            scores.append(evaluate(fed, profile=prior, landings=truth))
            unknown.append(
                Controller(profile=prior).run(fed)["assessment"]["reasons"] & UNKNOWN > 0
            )
        show(f"{name} ({100 * np.concatenate(unknown).mean():.2f}% ?)", scores)


def profile_gain(walks):
    """Learn from the first half, then start anew at several places in the second."""
    scores = {"stranger": [], "own profile": [], "another's profile": []}
    halves = [changed.part(walk, 0, walk.t[-1] / 2) for walk in walks]
    for index, walk in enumerate(walks):
        prior = prior_without(walk.person)
        teachers = [None, halves[index], halves[(index + 2) % len(walks)]]
        for kept, teacher in zip(scores.values(), teachers, strict=True):
            profile = prior if teacher is None else fit_profile([ankles_only(teacher)], prior)
            for start in np.arange(walk.t[-1] / 2, walk.t[-1] - 7, 2.3):
                piece = changed.part(walk, start, start + 7)
                steps = true_landings(piece)
                steps = steps[steps["time"] > start + 0.8][:5]
                kept.append(
                    evaluate(piece, "default", profile, "ankles", landings=steps, skipped=0)
                )
    for name, kept in scores.items():
        show(f"first five steps, {name}", kept)


def belt(walks):
    for walk in walks:
        found = Controller().run(walk)["belt_velocity"]
        if walk.belt_velocity.any():
            later = walk.t > 4
            bias = found[later, 0].mean() / walk.belt_velocity[later, 0].mean() - 1
            print(f"{walk.name}: belt {bias:+.1%}, from {walk.t[found.any(axis=1).argmax()]:.2f} s")
        elif found.any():
            print(f"{walk.name}: a belt was seen overground in {found.any(axis=1).sum()} samples")


def paths(walks):
    leads = (0.9, 0.6, 0.3)
    print(f"mean miss / median spread / % within two, of {gait_paths.CHANNELS}, at {leads} s")
    for name, feed in (("ankles", ankles_only), ("toes", FEEDS["all"]), ("full", with_full_body)):
        misses = [
            gait_paths.path_misses(walk, feed(walk), prior_without(walk.person), leads)
            for walk in map(in_ground_frame, walks)
        ]
        cells = []
        for at_lead in np.concatenate(misses, axis=1):
            for channel, unit in enumerate((1000, 1000, np.degrees(1))):
                miss, spread = unit * at_lead[..., channel, :].reshape(-1, 2).T
                held = mean_of(np.where(np.isnan(miss), np.nan, abs(miss) < 2 * spread))
                cells.append(f"{mean_of(miss):.1f}/{np.nanmedian(spread):.1f}/{100 * held:.0f}")
        print(f"{name:8}", *cells)


def main():
    walks = recorded("walks")
    long = [walk for walk in walks if walk.name.startswith(LONG)]
    parts = {
        "free": lambda: free(recorded("overground")),
        "accuracy": lambda: accuracy(walks),
        "robustness": lambda: robustness(long),
        "profiles": lambda: profile_gain(long),
        "paths": lambda: paths(long),
        "belt": lambda: belt(walks),
    }
    for part in sys.argv[1:] or parts:
        parts[part]()


if __name__ == "__main__":
    main()
