"""Fits a population prior to many people's walks, or a profile to one person's."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tripcore.errors import InputError
from tripcore.gait import layouts
from tripcore.gait.basis import basis
from tripcore.gait.examples import Examples, Surveyor
from tripcore.gait.layouts import ANKLE_DEVIATIONS, BASIS, DEVIATIONS, PHASES, SHAPE, WEIGHTS
from tripcore.gait.mixture_training import Progress, fit_mixture
from tripcore.gait.playback import play
from tripcore.gait.predictors import PREDICTORS, make_predictor
from tripcore.gait.profile import Profile
from tripcore.gait.tracks import HAS_SHOE, RATE, Track, grounded, looped, tracks_of
from tripcore.gait.variations import Swings, varied
from tripcore.gait.widening import fit_widening
from tripcore.walk import Floats, Walk

PIECES = 12000  # varied pieces of walk, and rounds of the network's training, at an effort of 1
ROUNDS = 24000
PIECE_SECONDS = 9
SHORT_PASS = 3  # s
STEADY_SECONDS = 12, 70  # of a walk that can teach the slopes: at least, and used at a time
STEADY_COPIES = 6
SHARP = 50  # Hz; a slower capture was smoothed, and shows neither a swing's shape nor its slopes
SHARP_WORTH = 2  # of a second that was captured so fast, against one that was not
PRIOR_STEPS = 20  # that the population's slopes count for, against a wearer's own
RIDGE = 2e-6  # m²: as if each deviation had 1.4 mm of noise
LEAST_SWINGS = 30


@dataclass(frozen=True)
class _Source:
    recorded: Track
    track: Track  # the same, or a short pass over and over
    swings: Swings
    person: str
    sharp: bool
    has_heels: bool  # so its shoes were measured, and are no skeleton's

    @property
    def seconds(self) -> float:
        return len(self.recorded.values) / RATE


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
    prior = np.zeros(1, layouts.PRIOR)[0]
    prior["weight_covariance"] = np.eye(WEIGHTS)
    sources = _sources(walks, Surveyor(prior))
    sharp = [source for source in sources if source.sharp]
    if not any(source.track.has & HAS_SHOE for source in sharp):
        raise InputError("a prior needs a walk with toes, and heels or foot orientations")
    long = [source for source in sharp if source.seconds > STEADY_SECONDS[0]] * STEADY_COPIES
    if sum(len(source.swings) for source in long) < LEAST_SWINGS * STEADY_COPIES:
        raise InputError(
            f"a prior needs {LEAST_SWINGS} swings in walks of {STEADY_SECONDS[0]} s or more"
        )

    def examples(
        chosen: Iterable[_Source], seconds: float, share: float, **ways: bool
    ) -> list[Examples]:
        surveyor = Surveyor(prior)  # as far as it has been fitted
        tracks = (varied(each.track, each.swings, random, seconds, **ways) for each in chosen)
        return [Examples.of(surveyor, track, share, random) for track in tracks]

    _set(prior, _fit_slopes(examples(long, STEADY_SECONDS[1], 0.5)))
    drawn = _drawn(_with_best_shoes(sharp), effort * PIECES / 10, random)
    _set(prior, _fit_shapes(Examples.joined(examples(drawn, PIECE_SECONDS, 0, wild=True)).swings))
    # Made-up styles keep the network from knowing people by their swings, but are no true shapes.
    drawn = _drawn(sources, effort * PIECES, random)
    pieces = examples(
        progress(drawn, "Varying the walks"), PIECE_SECONDS, 0.15, wild=True, restyled=True
    )
    for wild in (False, True):  # these alone have a template of many steps
        pieces += examples(long, STEADY_SECONDS[1], 0.4 * min(effort, 1), wild=wild, restyled=wild)

    # A network is too sure of the people that it was fitted to. So one is first fitted without a
    # third of them, and what its ellipses lack on those is added to the final one's.
    apart = [person for person, _ in _seconds_walked(sources).most_common()][1::3]
    known = [
        each for each, by in zip(pieces, drawn + 2 * long, strict=True) if by.person not in apart
    ]
    _set(prior, fit_mixture(Examples.joined(known), int(effort * ROUNDS / 2), random, progress))
    strangers = [source for source in sources if source.person in apart] or sources
    tracks = [source.recorded for source in _drawn(strangers, effort * PIECES / 30, random)]
    prior["widening"] = fit_widening(prior, tracks)
    _set(prior, fit_mixture(Examples.joined(pieces), int(effort * ROUNDS), random, progress))
    return Profile(prior=prior)


def _set(prior: np.void, fields: dict[str, Any]) -> None:
    for name, values in fields.items():
        prior[name] = values


def _sources(walks: Iterable[Walk], surveyor: Surveyor) -> list[_Source]:
    sources = []
    for number, walk in enumerate(walks):
        facts = walk.person or str(number), (walk.source_rate or SHARP) >= SHARP
        for track in tracks_of(walk):
            short = len(track.values) < SHORT_PASS * RATE
            whole = looped(track, PIECE_SECONDS) if short else track
            if swings := surveyor.whole_swings(whole):
                sources.append(_Source(track, whole, swings, *facts, walk.left_heel is not None))
    return sources


def _with_best_shoes(sources: list[_Source]) -> list[_Source]:
    marked = any(source.has_heels for source in sources)
    return [
        source
        if source.has_heels or not marked
        else replace(source, track=replace(source.track, has=source.track.has & ~HAS_SHOE))
        for source in sources
    ]


def _seconds_walked(sources: list[_Source]) -> Counter[str]:
    seconds: Counter[str] = Counter()
    for source in sources:
        seconds[source.person] += round(source.seconds)
    return seconds


def _drawn(sources: list[_Source], count: float, random: np.random.Generator) -> list[_Source]:
    """One who walked for long says more than one who did not, but is still only one person."""
    seconds = _seconds_walked(sources)
    shares = np.array([source.seconds * seconds[source.person] ** -0.4 for source in sources])
    shares *= [SHARP_WORTH if source.sharp else 1 for source in sources]
    picks = random.choice(len(sources), int(count), p=shares / shares.sum())
    return [sources[pick] for pick in picks]


def _fit_slopes(walks: list[Examples]) -> dict[str, Floats]:
    """The Regression of regression.pxd."""
    everything = Examples.joined(walks)
    moments = everything.moments
    misses = (everything.outcomes[..., :4].reshape(len(moments), -1) - moments["template"]).astype(
        float
    )
    weights = np.concatenate(
        [np.full(len(w.moments), max(len(w.moments), 1) ** -0.4) for w in walks]
    )
    weights *= (moments["steps"] > 1) & np.isfinite(misses).all(axis=1)
    misses = np.nan_to_num(misses).astype(float)
    oddness = (moments["deviation"] ** 2).sum(axis=1) / 8 + (misses[:, :4] ** 2).sum(axis=1) / 2
    weights /= 1 + (oddness / 0.06**2) ** 2

    fitted = {name: np.zeros(layouts.PRIOR[name].shape) for name in ("moments", "slopes")}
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
