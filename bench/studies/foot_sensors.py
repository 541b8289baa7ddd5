"""The foot-sensor tracker's figures: `python -m bench.studies.foot_sensors DATA_FOLDER`."""

import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bench.studies.priors import prior_without
from bridge.labfiles import read_walk
from bridge.mtw.exports import read_exports
from bridge.mtw.samples import Sample, as_walk, tracked
from tests.imu.sensors import planted, simulated_samples, spoiled, there_and_back
from tripcore import Controller, Reason
from tripcore.inertial import FootTracker
from tripcore.series import interpolated, runs

RATE = 204.8  # Hz
AHEAD = 0.3  # s before a landing, at which it is foretold
LEVEL = (1, 1j, 0)  # a position as a complex number
STRAIGHT = np.radians(15)  # three strides in a row point within this of each other
FAULTS = (
    Reason.FEED_STALE | Reason.FEED_FROZEN | Reason.FEED_IMPLAUSIBLE | Reason.FEED_UNITS
    | Reason.FEED_AXES | Reason.FEET_SWAPPED
)  # fmt: skip


def gaitmap_samples(data, averaged=1):
    """`averaged` samples become one, as an MTw's do before they are sent."""
    table = np.loadtxt(data / "files/imu/gaitmap_imu.csv", delimiter=",", skiprows=2)
    table = table[: len(table) // averaged * averaged].reshape(-1, averaged, 13).mean(axis=1)
    table[:, 7:] = np.radians(table[:, 7:])
    return [
        Sample(row[0] / RATE, side, row[1 + side : 7 : 2], row[7 + side :: 2])
        for row in table.tolist()
        for side in (0, 1)
    ]


def landing_times(t, ankle):
    """When the ankle's speed first falls below a quarter of its peak in a swing."""
    speed = np.hypot(*np.gradient(ankle[:, :2], t, axis=0).T)
    times = []
    for first, end in zip(*runs(speed > 0.3), strict=True):
        if t[end - 1] - t[first] >= 0.2 and np.linalg.norm(ankle[end - 1] - ankle[first]) >= 0.15:
            peak = first + np.argmax(speed[first:end])
            times.append(t[peak + np.argmax(speed[peak:] < speed[peak] / 4)])
    return np.array(times)


def stride_errors(walk, truth, predicted=None):
    """Per stride, in metres: of its length, and of its landing as seen from the stride before.

    With `predicted`, the controller's verdicts on `walk`, the landing is the one foretold.
    """
    lengths, landings = [], []
    for foot, side in enumerate(("left_ankle", "right_ankle")):
        times = landing_times(truth.t, getattr(truth, side))
        spots, true_spots = (
            interpolated(times + 0.25, each.t, getattr(each, side)) @ LEVEL
            for each in (walk, truth)
        )
        ours, true, ends = np.diff(spots), np.diff(true_spots), spots
        lengths += list(abs(ours) - abs(true))
        if predicted is not None:
            asked = np.searchsorted(walk.t, times - AHEAD) - 1
            ends = predicted["feet"]["landing"][asked, foot] @ LEVEL
        with np.errstate(invalid="ignore"):
            turn = np.exp(1j * np.angle(true[:-1] / ours[:-1]))
        landings += list(abs((ends[2:] - spots[1:-1]) * turn - true[1:]))
    return tuple(errors[np.isfinite(errors)] for errors in map(np.array, (lengths, landings)))


class Score(NamedTuple):
    widths: np.ndarray  # m, of each straight step
    faulty: float  # the share of straight walking with no feet, or with a fault of the feed
    lengths: np.ndarray  # m: the error of each straight stride


def score(walk, truth):
    """Straight walking is told from the truth. Tracking has until the third landing to start."""
    landings = sorted(
        (time, foot)
        for foot, ankle in enumerate((truth.left_ankle, truth.right_ankle))
        for time in landing_times(truth.t, ankle)
    )[2:]
    times, feet = np.array(landings).T
    ours, true = (
        np.where(
            feet,
            interpolated(times + 0.25, each.t, each.right_ankle) @ LEVEL,
            interpolated(times + 0.25, each.t, each.left_ankle) @ LEVEL,
        )
        for each in (walk, truth)
    )
    widths, lengths, straight = [], [], np.zeros(len(walk.t), bool)
    for i in range(2, len(times) - 2):
        strides = true[i : i + 3] - true[i - 2 : i + 1]
        if (
            np.diff(feet[i - 2 : i + 3]).all()
            and abs(strides).min() > 0.5
            and np.ptp(np.angle(strides / strides[1])) < STRAIGHT
        ):
            along = np.exp(1j * np.angle(ours[i + 1] - ours[i - 1]))
            widths.append((1 - 2 * feet[i]) * ((ours[i] - ours[i - 1]) * along.conjugate()).imag)
            lengths.append(abs(ours[i + 1] - ours[i - 1]) - abs(strides[1]))
            straight |= (times[i - 2] <= walk.t) & (walk.t <= times[i + 2])
    reasons = Controller().run(walk)["assessment"]["reasons"]
    faulty = (reasons & int(FAULTS) != 0) | np.isnan(walk.left_ankle[:, 0])
    share = faulty[straight].mean() if straight.any() else np.nan
    known = np.isfinite(widths)
    return Score(np.array(widths)[known], share, np.array(lengths)[known])


def trials(data):
    """Named sets of (truth, samples). The settings were chosen on other seeds and other people."""
    seeds = range(3000, 3100)
    yield "generated", ((w := there_and_back(s), simulated_samples(w, s)) for s in seeds)
    walks = []
    for path in sorted(data.glob("overground/*.npz")):
        with np.load(path) as file:
            source, _, number = str(file["person"]).partition("_")
            unseen = source == "snu" or (source == "cmu" and int(number) % 2)
            level = str(file["activity"]) in ("straight", "turning", "start_stop")
            if unseen and level and "left_rotation" in file and file["t"][-1] > 10:
                walks.append(planted(read_walk(path)))
    yield "recorded walks", ((walk, simulated_samples(walk, s)) for s, walk in enumerate(walks))
    truth = read_walk(data / "walks/gaitmap_01_2x20m.npz")
    walking = [each for each in gaitmap_samples(data, 2) if each.t > 1]  # without the stand
    yield "gaitmap", [(truth, walking)] * 20
    mtw = list(read_exports(*sorted(data.glob("files/imu/mtw_*.txt"))))
    yield "MTw, against itself unspoiled", [(as_walk(tracked(mtw, FootTracker())), mtw)] * 20


def one_body(data):
    for name, pairs in trials(data):
        scores = (
            score(as_walk(tracked(spoiled(samples, 3000 + seed), FootTracker())), truth)
            for seed, (truth, samples) in enumerate(pairs)
        )
        widths, faulty, lengths = zip(*(s for s in scores if len(s.widths) >= 5), strict=True)
        means, steps = [each.mean() for each in widths], np.concatenate(widths)
        print(
            f"{name}: {len(means)} walks; mean width {min(means):.2f} to {max(means):.2f} m; "
            f"{np.mean((steps > 0.05) & (steps < 0.35)):.1%} of {len(steps)} steps in range; "
            f"faults {np.mean(faulty):.1%}, at worst {max(faulty):.1%}; "
            f"stride length {100 * abs(np.concatenate(lengths)).mean():.2f} cm"
        )


def against_markers(data):
    truth = read_walk(data / "walks/gaitmap_01_2x20m.npz")
    prior = prior_without("gaitmap_01")
    feeds = {"markers": truth}
    for averaged, ahead in ((1, 0.08), (1, 0.0), (2, 0.08), (2, 0.0)):
        feet = tracked(gaitmap_samples(data, averaged), FootTracker(ahead))
        feeds[f"{RATE / averaged:g} Hz, sensor {ahead} m ahead"] = as_walk(feet)
    for name, walk in feeds.items():
        lengths, landings = stride_errors(walk, truth)
        foretold = stride_errors(walk, truth, Controller(profile=prior).run(walk))[1]
        print(
            f"{name}: {len(lengths)} strides; mean error in cm: "
            f"length {100 * abs(lengths).mean():.2f}, "
            f"landing {100 * landings.mean():.2f}, "
            f"{len(foretold)} foretold {100 * foretold.mean():.2f}"
        )


if __name__ == "__main__":
    against_markers(Path(sys.argv[1]))
    one_body(Path(sys.argv[1]))
