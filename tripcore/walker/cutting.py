"""Cuts steps out of the force on plates or insoles."""

import numpy as np

from tripcore.series import runs
from tripcore.walk import Floats

CONTACT = 0.04  # of a usual step's peak
WEIGHT = 0.6  # of that peak: anything lighter is a foot only partly on the plate
TOUCH = 0.15  # of the highest force: what counts towards the usual peak


def cut_steps(forces: Floats, rate_hz: float) -> list[Floats]:
    """The steps on every channel of `forces` (samples, channels), in order of time.

    A channel may have either sign and an offset. A step with a gap keeps its NaN.
    """
    channels = [_upward(force) for force in forces.T if np.isfinite(force).any()]
    width = max(1, round(0.01 * rate_hz))
    smooth = [np.convolve(force, np.full(width, 1 / width), "same") for force in channels]
    highest = max((np.fmax.reduce(force) for force in smooth), default=0.0)
    peaks = [peak for force in smooth for *_, peak in _contacts(force, TOUCH * highest)]
    if not peaks:
        return []
    usual = float(np.median(peaks))
    found = [
        (start, force[start - width : end + width])
        for force, smoothed in zip(channels, smooth, strict=True)
        for start, end, peak in _contacts(smoothed, CONTACT * usual)
        if peak > WEIGHT * usual and width <= start and end + width <= len(force)
    ]
    return [step for _, step in sorted(found, key=lambda each: each[0])]


def _upward(force: Floats) -> Floats:
    """Positive under load, and zero where there is none."""
    known = force[np.isfinite(force)]
    low, high = np.quantile(known, [0.002, 0.998])
    if -low > high:
        force, known, low, high = -force, -known, -high, -low
    return force - float(np.median(known[known <= low + 0.1 * (high - low)]))


def _contacts(force: Floats, level: float) -> list[tuple[int, int, float]]:
    """Start, end and peak of each stretch that is above `level` or unknown."""
    starts, ends = runs(~(force <= level))
    peaks = np.fmax.reduceat(force, starts)  # what lies between the stretches is lower
    contacts = zip(starts.tolist(), ends.tolist(), peaks.tolist(), strict=True)
    return [contact for contact in contacts if contact[2] > level]
