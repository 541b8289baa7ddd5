"""Fits a population prior to many people's walks, or a profile to one person's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tripcore.errors import InputError
from tripcore.gait import layouts
from tripcore.gait.basis import basis
from tripcore.gait.examples import Examples
from tripcore.gait.layouts import ANKLE_DEVIATIONS, BASIS, DEVIATIONS, PHASES, SHAPE, WEIGHTS
from tripcore.gait.network_training import fit_network
from tripcore.gait.playback import play
from tripcore.gait.predictors import PREDICTORS, make_predictor
from tripcore.gait.profile import Profile
from tripcore.gait.tracks import HAS_SHOE, RATE, grounded, looped, tracks_of
from tripcore.gait.variations import varied
from tripcore.walk import Floats, Walk

Progress = Callable[[Sequence[Any], str], Iterable[Any]]
PIECES = 2600  # varied pieces of walk, and rounds of the network's training, at an effort of 1
ROUNDS = 12000
PIECE_SECONDS = 9
SHORT_PASS = 3  # s
STEADY_SECONDS = 12, 70  # of a walk that can teach the slopes: at least, and used at a time
STEADY_COPIES = 9
PRIOR_STEPS = 20  # that the population's slopes count for, against a walker's own
RIDGE = 2e-6  # m²: as if each deviation had 1.4 mm of noise
LEAST_SWINGS = 30


def fit_profile(walks: Iterable[Walk], start: Profile | None = None) -> Profile:
    """Learn one person's gait for both predictors, just as they would while the person walked."""
    predictors = {name: make_predictor(name, start) for name in PREDICTORS}
    for walk in walks:
        bodies = grounded(walk)
        for predictor in predictors.values():
            play(predictor, bodies, keep=False)
    profile = replace(predictors["default"].profile(), swings=predictors["paper"].profile().swings)
    if not len(profile.swings):
        raise InputError("found no whole swing to learn from: is this a walk, in metres, z up?")
    return profile


def fit_prior(
    walks: Iterable[Walk], effort: float = 1, progress: Progress = lambda items, _: items
) -> Profile:
    """A stranger's profile that carries its own prior. Time grows with `effort`, not the walks."""
    random = np.random.default_rng(0)
    recorded = [track for walk in walks for track in tracks_of(walk)]
    sources = [
        (track, swings, len(original.values))
        for original in recorded
        for track in [
            looped(original, PIECE_SECONDS)
            if len(original.values) < SHORT_PASS * RATE
            else original
        ]
        if (swings := track.swings())
    ]
    if not any(track.has & HAS_SHOE for track, _, _ in sources):
        raise InputError("a prior needs a walk with toes, and heels or foot orientations")
    long = [source for source in sources if source[2] > STEADY_SECONDS[0] * RATE]
    if sum(len(swings) for _, swings, _ in long) < LEAST_SWINGS:
        raise InputError(
            f"a prior needs {LEAST_SWINGS} swings in walks of {STEADY_SECONDS[0]} s or more"
        )

    def pieces(count: float, restyled: bool, what: str) -> Examples:
        # A long walk says more than a short one, but it is still only one person. That matters
        # most to the network, which has to serve strangers.
        shares = np.array([samples for _, _, samples in sources]) ** (0.45 if restyled else 0.6)
        picks = random.choice(len(sources), int(count), p=shares / shares.sum())
        made = (
            varied(*sources[pick][:2], random, PIECE_SECONDS, wild=True, restyled=restyled)
            for pick in progress(list(picks), what)
        )
        return Examples.joined([Examples.of(track, 0.3, random) for track in made])

    wild = pieces(effort * PIECES, True, "Varying the walks")
    steady = [
        Examples.of(varied(track, swings, random, STEADY_SECONDS[1], wild=False), 0.5, random)
        for track, swings, _ in long
        for _ in range(STEADY_COPIES)
    ]
    prior = np.zeros(1, layouts.PRIOR)[0]
    network = fit_network(wild.inputs, wild.outcomes, int(effort * ROUNDS), random)
    # Made-up styles keep the network from knowing people by their swings, but are no true shapes.
    shapes = _fit_shapes(pieces(effort * PIECES / 3, False, "Measuring swings").swings)
    for name, values in (network | _fit_slopes(steady) | shapes).items():
        prior[name] = values
    return Profile(prior=prior)


def _fit_slopes(walks: list[Examples]) -> dict[str, Floats]:
    """The Regression of regression.pxd."""
    everything = Examples.joined(walks)
    moments = everything.moments
    misses = (everything.outcomes - moments["usual"]).astype(float)
    weights = np.concatenate(
        [np.full(len(w.moments), max(len(w.moments), 1) ** -0.4) for w in walks]
    )
    weights *= (moments["steps"] > 1) & np.isfinite(misses).all(axis=1)
    misses = np.nan_to_num(misses)
    oddness = (moments["deviation"] ** 2).sum(axis=1) / 8 + (misses[:, :4] ** 2).sum(axis=1) / 2
    weights /= 1 + (oddness / 0.06**2) ** 2

    fitted = {
        name: np.zeros(layouts.PRIOR[name].shape)
        for name in ("moments", "slopes", "outcome_variance")
    }
    for pelvis, size in enumerate((ANKLE_DEVIATIONS, DEVIATIONS)):
        usable = moments["has_pelvis"] >= min(pelvis, moments["has_pelvis"].max())
        for phase in range(PHASES):
            near = (
                usable
                * weights
                * np.maximum(1 - abs(moments["nearness"] * (PHASES - 1) - phase), 0)
            )
            near += 1e-9 * usable * weights  # quick walkers are never far from a landing
            rows = near > 0
            deviations = moments["deviation"][rows, :size].astype(float)
            share = near[rows] / near.sum()
            square = (deviations.T * share) @ deviations + RIDGE * np.eye(size)
            cross = (deviations.T * share) @ misses[rows]
            slopes = np.linalg.solve(square, cross)
            fitted["moments"][pelvis, phase, :size, :size] = PRIOR_STEPS * square
            fitted["moments"][pelvis, phase, :size, DEVIATIONS:] = PRIOR_STEPS * cross[:, :4]
            fitted["slopes"][pelvis, phase, :size] = slopes
            left = misses[rows] - deviations @ slopes
            # What each swing adds to the variance of where it lands: a wide step is made up for.
            total = np.tensordot(share, left.reshape(-1, 3, 4).cumsum(axis=1) ** 2, 1)
            added = np.maximum(np.diff(total, axis=0, prepend=0), 0.003**2)
            fitted["outcome_variance"][pelvis, phase] = added.ravel()
    return fitted


def _fit_shapes(swings: NDArray[Any]) -> dict[str, Floats]:
    """The Shapes of shapes.pxd."""
    swings = swings[swings["length"] > 0.15]
    terms, shapes = swings["terms"].astype(float), swings["shape"].astype(float)
    shod = swings["has"] & HAS_SHOE > 0
    model = np.zeros((layouts.TERMS, SHAPE))
    # Raised steps are few but large: they belong in the covariance, and not in the mean.
    weights = np.ones(len(swings))
    for _ in range(3):
        model[:, :WEIGHTS] = _ridge(terms, shapes[:, :WEIGHTS], weights, 1e-4)
        heights = (shapes - terms @ model)[:, 2 * BASIS : WEIGHTS] @ basis(BASIS).T
        weights = 1 / (1 + (abs(heights).max(axis=1) / 0.05) ** 4)
    model[:, WEIGHTS:] = _ridge(terms, shapes[:, WEIGHTS:], weights * shod, 1e-4)
    left = shapes - terms @ model
    inferred = np.zeros((WEIGHTS, SHAPE))
    sagittal = np.r_[:BASIS, 2 * BASIS : WEIGHTS]
    inferred[sagittal, WEIGHTS:] = _ridge(
        left[:, sagittal], left[:, WEIGHTS:], weights * shod, 1e-4
    )

    inferred[:, 4 * BASIS : 5 * BASIS] = 0  # the ankle tells nothing of the yaw

    curves = left[:, : layouts.CHANNELS * BASIS].reshape(len(left), -1, BASIS) @ basis(BASIS).T
    usual = np.where(np.arange(layouts.CHANNELS) < 3, 1.0, shod[:, None])
    for _ in range(3):  # leave out the turns and pushes
        variance = np.einsum("sc,scp->cp", usual / usual.sum(axis=0), curves**2) + 1e-6
        usual *= (curves**2 / variance).mean(axis=2) < 4
    # The axes are kept apart: a foot that the exoskeleton lifts is not thereby late or wide.
    covariance = np.cov(left[:, :WEIGHTS].T) * np.kron(np.eye(3), np.ones((BASIS, BASIS)))
    covariance += 1e-7 * np.eye(WEIGHTS)
    return {
        "shape_model": model,
        "inferred_style": inferred,
        "weight_covariance": covariance,
        "path_variance": variance,
    }


def _ridge(inputs: Floats, outputs: Floats, weights: Floats, ridge: float) -> Floats:
    weighted = inputs.T * weights / weights.sum()
    square = weighted @ inputs + ridge * np.eye(inputs.shape[1])
    return np.asarray(np.linalg.solve(square, weighted @ outputs), np.float64)
