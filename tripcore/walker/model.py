"""The default method: each foot of each person is a mixture of heavy-tailed Gaussians."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tripcore.walk import Floats
from tripcore.walker import variation
from tripcore.walker.mixtures import TAIL, Mixtures

NOISE = 0.004  # of the mean force, in every bin
# Each covariance leans on a wider one, which counts for this many steps or people.
GALLERY_STEPS, BUILT_IN_STEPS, BUILT_IN_PEOPLE = 20.0, 60.0, 25.0
OTHER_FOOT = 0.2  # what a step of the other foot counts for in a foot's covariance
ANOTHER_DAY = 0.025  # of the covariance between people
SPREAD = 6.0  # people differ by this many times the variance of one person's steps
SHARES = (1.0, 0.1, 0.06, 0.025)  # of steps: as enrolled, another day, another speed, turning
BATCH = 256  # steps scored at a time, which bounds the memory


class WalkerModel:
    """Fitted to each person's outlines, (steps, features). No step needs a left or right label."""

    def __init__(self, people: Sequence[Floats]) -> None:
        outlines = np.concatenate(people)
        self._centre = outlines.mean(axis=0)
        spans = list(pairwise(np.cumsum([0, *map(len, people)])))
        noise = NOISE**2 * np.eye(len(self._centre))
        built_in = variation.STEP_TO_STEP.covariance(self._centre)
        built_in += variation.RIPPLE.covariance(self._centre)
        means, feet, within = _find_feet(outlines - self._centre, spans, built_in, noise)
        counts = np.array([[len(foot) for foot in pair] for pair in feet], float)
        scatter = np.array([[foot.T @ foot for foot in pair] for pair in feet])
        own = (scatter + OTHER_FOOT * scatter[:, ::-1] + GALLERY_STEPS * (within - noise)) * (
            (1 + 1 / (counts + 1))  # the mean is an estimate too
            / (counts + OTHER_FOOT * counts[:, ::-1] + GALLERY_STEPS)
        )[..., None, None]
        own += noise

        # Only measured variation is scaled up: where a filtered signal has none, everyone is alike,
        # and a close fit there must not count as likeness.
        measured = scatter.sum(axis=(0, 1)) / counts.sum()
        spread = variation.PERSON_TO_PERSON.covariance(self._centre) + SPREAD * measured
        between = (np.einsum("pfi,pfj->ij", means, means) / 2 + BUILT_IN_PEOPLE * spread) / (
            len(people) - 1 + BUILT_IN_PEOPLE
        )
        turning, anyone = variation.TURNING.covariance(self._centre), between + within
        covariances = np.empty((len(people) + 1, len(SHARES), 2, *within.shape))
        covariances[:-1, 0] = own
        covariances[:-1, 1] = own + ANOTHER_DAY * between
        covariances[:-1, 2] = covariances[:-1, 1] + variation.ANOTHER_SPEED.covariance(self._centre)
        covariances[:-1, 3] = 2 * own + turning
        # One more mixture stands for anyone at all.
        covariances[-1, :3], covariances[-1, 3] = anyone, 2 * anyone + turning
        means, counts = np.vstack([means, 0 * means[:1]]), np.vstack([counts, [0, 0]]) + 2
        shares = np.array(SHARES)[:, None] * (counts / counts.sum(axis=1, keepdims=True))[:, None]
        self._mixtures = Mixtures(
            shares.reshape(len(means), -1), np.repeat(means[:, None], len(SHARES), 1), covariances
        )

    def log_likelihoods(self, outlines: Floats) -> tuple[Floats, Floats]:
        """Of each step: under each person (steps, people), and under anyone at all (steps,)."""
        points = (outlines - self._centre).astype(np.float32)
        batches = (points[start : start + BATCH] for start in range(0, len(points), BATCH))
        densities = np.concatenate([self._mixtures.log_densities(batch) for batch in batches])
        return densities[:, :-1], densities[:, -1]


def _find_feet(
    outlines: Floats, spans: list[tuple[int, int]], built_in: Floats, noise: Floats
) -> tuple[Floats, list[list[Floats]], Floats]:
    """Split each person's steps in two by k-means, giving odd steps little weight.

    Returns the means (people, 2, features), each foot's steps less their mean, and the covariance
    that all feet share.
    """
    starts = [start for start, _ in spans]
    person = np.repeat(np.arange(len(spans)), [end - start for start, end in spans])
    foot, weights = np.zeros(len(outlines), int), np.ones(len(outlines))
    for sweep in range(6):
        shares = np.eye(2)[foot] * weights[:, None]
        sums = np.array([shares[start:end].T @ outlines[start:end] for start, end in spans])
        totals = np.add.reduceat(shares, starts)[..., None]
        both = sums.sum(axis=1, keepdims=True) / totals.sum(axis=1, keepdims=True)
        means = (sums + both) / (totals + 1)
        residuals = outlines - means[person, foot]
        within = noise + ((residuals.T * weights) @ residuals + BUILT_IN_STEPS * built_in) / (
            len(outlines) - 2 * len(spans) + BUILT_IN_STEPS
        )
        whitening = np.linalg.inv(np.linalg.cholesky(within)).T
        white = residuals @ whitening
        weights = 1 / (TAIL + np.einsum("ij,ij->i", white, white))
        weights /= weights.mean()
        if sweep == 1:  # the first split is across each person's widest direction
            for start, end in spans:
                steady = white[start:end] * weights[start:end, None]
                foot[start:end] = steady @ np.linalg.eigh(steady.T @ steady)[1][:, -1] > 0
        elif 1 < sweep < 5:
            across = ((means[:, ::-1] - means) @ whitening)[person, foot]
            foot ^= np.einsum("ij,ij->i", across, 2 * white - across) > 0
    feet = [[residuals[a:b][foot[a:b] == side] for side in (0, 1)] for a, b in spans]
    return means, feet, within
