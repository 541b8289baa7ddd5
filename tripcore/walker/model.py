"""The default method: each foot of each person is a mixture of heavy-tailed Gaussians."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tripcore.walk import Floats
from tripcore.walker import variation

TAIL = 20.0  # degrees of freedom of Student's t
NOISE = 0.004  # of the mean force, in every bin
# Each covariance leans on a wider one, which counts for this many steps or people.
GALLERY_STEPS, BUILT_IN_STEPS, BUILT_IN_PEOPLE = 20.0, 60.0, 25.0
OTHER_FOOT = 0.2  # what a step of the other foot counts for in a foot's covariance
ANOTHER_DAY = 0.025  # of the covariance between people
SPREAD = 6.0  # people differ by this many times the variance of one person's steps
SHARES = (1.0, 0.1, 0.06, 0.025)  # of steps: as enrolled, another day, another speed, turning
_BATCH_VALUES = 2**21  # bounds the memory of scoring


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
        another_day = own + ANOTHER_DAY * between
        another_speed = another_day + variation.ANOTHER_SPEED.covariance(self._centre)
        turning = variation.TURNING.covariance(self._centre)
        foot_shares = (counts + 2) / (counts + 2).sum(axis=1, keepdims=True)
        shares = np.array(SHARES) / sum(SHARES)
        self._people = _Mixtures(
            means[None],
            np.stack([own, another_day, another_speed, 2 * own + turning]),
            shares[:, None, None] * foot_shares,
        )
        anyone = between + within
        self._anyone = _Mixtures(
            np.zeros((1, 1, 1, len(anyone))),
            np.stack([anyone, 2 * anyone + turning])[:, None, None],
            np.array([0.95, 0.05])[:, None, None],
        )

    def log_likelihoods(self, outlines: Floats) -> tuple[Floats, Floats]:
        """Of each step: under each person (steps, people), and under anyone at all (steps,)."""
        centred = (outlines - self._centre).astype(np.float32)
        return self._people.log_densities(centred), self._anyone.log_densities(centred)[:, 0]


class _Mixtures:
    """One mixture a person. The arguments' leading axes are (kind of step, person, foot)."""

    def __init__(self, means: Floats, covariances: Floats, shares: Floats) -> None:
        whitening = _whitening(covariances)
        log_scales = np.log(np.diagonal(whitening, axis1=-2, axis2=-1)).sum(axis=-1)
        self._log_weights = (np.log(shares) + log_scales).astype(np.float32)
        self._whitening = whitening.reshape(-1, means.shape[-1]).astype(np.float32)
        self._offsets = (whitening @ means[..., None]).astype(np.float32).ravel()

    def log_densities(self, points: NDArray[np.float32]) -> Floats:
        size = points.shape[1]
        batch = max(1, _BATCH_VALUES // len(self._offsets))
        densities = np.empty((len(points), self._log_weights.shape[1]))
        for start in range(0, len(points), batch):
            white = points[start : start + batch] @ self._whitening.T
            white -= self._offsets
            white = white.reshape(-1, *self._log_weights.shape, size)
            distances = np.einsum("...i,...i->...", white, white)
            parts = self._log_weights - (TAIL + size) / 2 * np.log1p(distances / TAIL)
            top = parts.max(axis=1).max(axis=-1)
            rest = np.exp(parts - top[:, None, :, None]).sum(axis=1).sum(axis=-1)
            densities[start : start + batch] = top + np.log(rest)
        return densities


def _whitening(covariances: Floats) -> Floats:
    """Lower-triangular W with W C W' = I. Row by row, since NumPy has no triangular solver."""
    factor = np.linalg.cholesky(covariances)
    inverse = np.zeros_like(factor)
    for row in range(factor.shape[-1]):
        known = factor[..., row : row + 1, :row] @ inverse[..., :row, :row]
        inverse[..., row, :row] = -known[..., 0, :]
        inverse[..., row, row] = 1
        inverse[..., row, : row + 1] /= factor[..., row, row, None]
    return inverse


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
        whitening = _whitening(within).T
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
