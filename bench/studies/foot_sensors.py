"""The foot-sensor tracker against markers: `python -m bench.studies.foot_sensors DATA_FOLDER`."""

import sys
from pathlib import Path

import numpy as np

from bridge.labfiles import read_walk
from bridge.mtw.samples import Sample, as_walk, tracked
from tripcore import Controller
from tripcore.gait.training import fit_prior
from tripcore.inertial import FootTracker
from tripcore.series import interpolated, runs

RATE = 204.8  # Hz
AHEAD = 0.3  # s before a landing, at which it is foretold
LEVEL = (1, 1j, 0)  # a position as a complex number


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


def main(data):
    truth = read_walk(data / "walks/gaitmap_01_2x20m.npz")
    others = (path for path in sorted(data.glob("walks/*.npz")) if "gaitmap" not in path.name)
    prior = fit_prior(map(read_walk, others))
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
    main(Path(sys.argv[1]))
