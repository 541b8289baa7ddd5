"""Cuts steps out of the force on plates or insoles."""

from collections import Counter
from itertools import pairwise

import numpy as np

from tripcore.series import runs
from tripcore.walk import Floats

CONTACT = 0.04  # of a usual step's peak
WEIGHT = 0.6  # of that peak: anything lighter is a foot only partly on the plate
TOUCH = 0.15  # of the highest force: what counts towards the usual peak
RESTING = 0.2  # of the time, at least, for which a walker's foot is off its sensor
TOGETHER = 0.15  # of a stance: two feet land and lift much further apart than this

NEVER_UNLOADED = "channel(s) never unloaded, as under someone standing"
TOO_LIGHT = "too light to be a person's"
AT_ONCE = "on several channels at once (add up one plate's or foot's sensors with --column A+B)"


def cut_steps(
    forces: Floats, rate_hz: float, lightest: float = 0.0
) -> tuple[list[Floats], Counter[str]]:
    """The steps on every channel of `forces` (samples, channels) in order, and what was left out.

    A channel may have either sign and an offset. A step with a gap keeps its NaN. `lightest` is
    the least peak of a step, where the unit is known.
    """
    zeroed = [_zeroed(force) for force in forces.T if np.isfinite(force).any()]
    channels = [force for force, load in zeroed if not load]
    # Beside a plate that someone stands on, an empty one shows only noise.
    lightest = max([lightest, *(CONTACT * load for _, load in zeroed)])
    found = _stances(channels, width=max(1, round(0.01 * rate_hz)))
    heavy = [(start, step) for start, step in found if np.fmax.reduce(step) >= lightest]
    twins = set()
    for at, ((start, step), (later, other)) in enumerate(pairwise(heavy)):
        apart = max(later - start, abs(later + len(other) - start - len(step)))
        if apart < TOGETHER * len(step):
            twins |= {at, at + 1}
    left_out = {
        NEVER_UNLOADED: len(zeroed) - len(channels), TOO_LIGHT: len(found) - len(heavy),
        AT_ONCE: len(twins),
    }  # fmt: skip
    return [step for at, (_, step) in enumerate(heavy) if at not in twins], +Counter(left_out)


def _stances(channels: list[Floats], width: int) -> list[tuple[int, Floats]]:
    """The start and the force of each whole stance, in order. `width` samples are smoothed."""
    smooth = [np.convolve(force, np.full(width, 1 / width), "same") for force in channels]
    highest = np.fmax.reduce([0.0, *(np.fmax.reduce(force) for force in smooth)])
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
    return sorted(found, key=lambda each: each[0])


def _zeroed(force: Floats) -> tuple[Floats, float]:
    """The force, positive under load and zero at its lowest; and any load that never leaves.

    The lowest level is the sensor's offset if it is small beside the force's swing. It may be
    larger, as in a converter's counts, only if the force comes to rest on it.
    """
    known = force[np.isfinite(force)]
    low, high = np.quantile(known, [0.002, 0.998])
    if -low > high:
        force, known, low, high = -force, -known, -high, -low
    swing = high - low
    zero = float(np.median(known[known <= low + 0.1 * swing]))
    rests = np.mean(abs(known - zero) <= CONTACT * swing) > RESTING
    return force - zero, zero if 0 < (10 if rests else 0.5) * swing < zero else 0.0


def _contacts(force: Floats, level: float) -> list[tuple[int, int, float]]:
    """Start, end and peak of each stretch that is above `level` or unknown."""
    starts, ends = runs(~(force <= level))
    peaks = np.fmax.reduceat(force, starts)  # what lies between the stretches is lower
    contacts = zip(starts.tolist(), ends.tolist(), peaks.tolist(), strict=True)
    return [contact for contact in contacts if contact[2] > level]
