"""Fits the network of mixture.pxd, by Adam, in NumPy."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tripcore.gait.examples import Examples
from tripcore.gait.layouts import ANSWERS, GO_ON, HIDDEN, INPUTS, LINEAR, MANOEUVRES

Progress = Callable[[Sequence[Any], str], Iterable[Any]]
Singles = NDArray[np.float32]
Indices = NDArray[np.int64]
KINDS = len(MANOEUVRES)
GUESSES, COMPONENT = 15, 24  # floats of a Component: its swings, and all
LOGITS, TRUST = slice(KINDS * COMPONENT, -3), slice(-3, None)
# For each value of a component's swings: which trust mixes it, and which spread scales its miss.
TRUSTS = np.zeros((3, GUESSES), np.float32)
TRUSTS[0, [0, 2, 3]] = TRUSTS[1, 1] = TRUSTS[2, [5, 6, 7, 8, 10, 11, 12, 13]] = 1
SPREADS = np.array([0, 1, 4, 5, 6, 9, 10, 11, 14])
IMPORTANCE = np.outer([1, 0.35, 0.12], [1, 1, 0.5, 0.25, 0.5]).ravel().astype(np.float32)
# A later landing's place is the sum of the steps up to it.
SUMS = np.eye(GUESSES, dtype=np.float32)
SUMS[[0, 1, 0, 1, 5, 6], [5, 6, 10, 11, 10, 11]] = 1
SHAPES = [(INPUTS, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN,), (HIDDEN, ANSWERS), (ANSWERS,)]
SHAPES += [(INPUTS, GUESSES)]
LAPLACE_SPREAD = 1.4  # standard deviations in the scale that the loss finds
SMOOTHING = 0.3  # squared scales, within which a miss counts as its square
UNIT = 0.1  # m and s: of the network's outputs while it is trained


@dataclass(frozen=True)
class Recipe:
    batch: int = 256
    rate: float = 4e-3
    decay: float = 0.1
    whitening: float = 0.05  # the least variance, of standardised inputs, that is scaled up to 1
    noise: float = 0.08  # on the whitened inputs
    own: float = 0.4  # weight of the manoeuvre that an example was, against that of the likeliest
    strangeness: float = 0.04  # m by which the network is off on a new person, step after step
    labels: float = 0.5  # weight of telling the manoeuvres apart, and
    spreads: float = 0.3  # of knowing how far off a mean is


RECIPE = Recipe()


@dataclass(frozen=True)
class _Batch:
    inputs: Singles  # whitened
    outcomes: Singles  # in UNITs, as are the next two; 0 if never seen
    usual: Singles
    line: Singles  # the straight-line fit, which the layers start from
    importance: Singles
    has_template: Singles
    manoeuvres: Indices

    def rows(self, rows: Indices) -> "_Batch":
        return _Batch(*(values[rows] for values in vars(self).values()))


def fit_mixture(
    examples: Examples, rounds: int, random: np.random.Generator, progress: Progress
) -> dict[str, Singles]:
    """The network's fields of layouts.PRIOR."""
    whitening = _whitening(examples.inputs, RECIPE.whitening)
    inputs = examples.inputs @ whitening
    outcomes = examples.outcomes.reshape(-1, GUESSES) / np.float32(UNIT)
    whole = np.flatnonzero(np.isfinite(outcomes).all(axis=1))[::3]
    square = (inputs[whole].T @ inputs[whole]).astype(float) + np.eye(INPUTS)
    line = np.linalg.solve(square, inputs[whole].T @ outcomes[whole]).astype(np.float32)
    usual = np.pad(examples.moments["usual"].reshape(-1, 3, 4), [(0, 0), (0, 0), (0, 1)])
    data = _Batch(
        inputs,
        np.nan_to_num(outcomes),
        usual.reshape(-1, GUESSES) / np.float32(UNIT),
        inputs @ line,
        IMPORTANCE * np.isfinite(outcomes),
        (examples.moments["steps"] > 0).astype(np.float32)[:, None],
        examples.manoeuvres,
    )
    first, second, second_bias, last, last_bias, linear = _descend(data, rounds, random, progress)
    scale, shift = np.ones(ANSWERS, np.float32), np.zeros(ANSWERS, np.float32)
    _components(scale)[:, :GUESSES] = UNIT
    _components(shift)[:, GUESSES:] = np.log(UNIT * LAPLACE_SPREAD)
    return {
        "first": whitening @ first,
        "second": second,
        "second_bias": second_bias,
        "last": last * scale,
        "last_bias": last_bias * scale + shift,
        "linear": np.pad(whitening @ (linear + line) * UNIT, [(0, 0), (0, LINEAR - GUESSES)]),
    }


def _components(answers: Singles) -> Singles:
    return answers[..., : KINDS * COMPONENT].reshape(*answers.shape[:-1], KINDS, COMPONENT)


def _whitening(inputs: Singles, floor: float) -> Singles:
    """A matrix that centres and decorrelates the inputs, and keeps the last, which is 1."""
    sample = inputs[::5, :-1].astype(float)
    deviation = sample.std(axis=0) + 1e-3
    values, vectors = np.linalg.eigh(np.cov((sample / deviation).T))
    matrix = np.eye(INPUTS)
    matrix[:-1, :-1] = vectors / np.sqrt(values + floor) @ vectors.T / deviation[:, None]
    matrix[-1, :-1] = -sample.mean(axis=0) @ matrix[:-1, :-1]
    return matrix.astype(np.float32)


def _layers(flat: Singles) -> list[Singles]:
    ends = np.cumsum([np.prod(shape) for shape in SHAPES])[:-1]
    return [part.reshape(shape) for part, shape in zip(np.split(flat, ends), SHAPES, strict=True)]


def _descend(
    data: _Batch, rounds: int, random: np.random.Generator, progress: Progress
) -> list[Singles]:
    size = sum(int(np.prod(shape)) for shape in SHAPES)
    weights, slope, mean_slope, mean_square = np.zeros((4, size), np.float32)
    layers, slopes = _layers(weights), _layers(slope)
    for layer in layers[:2]:
        layer[:] = random.normal(0, len(layer) ** -0.5, layer.shape)
    noises = random.standard_normal((64 * RECIPE.batch, INPUTS), np.float32)
    noises[:, -1] = 0
    for done in progress(range(rounds), "Fitting the network"):
        batch = data.rows(random.integers(len(data.inputs), size=RECIPE.batch))
        noise = noises[random.integers(63 * RECIPE.batch) :][: RECIPE.batch]
        batch.inputs[:] += RECIPE.noise * noise
        _differentiate(layers, batch, noise[::-1, :GUESSES], slopes)
        mean_slope += 0.1 * (slope - mean_slope)
        mean_square += 0.01 * (slope * slope - mean_square)
        rate = RECIPE.rate * min(done / 200, 1 - done / rounds)
        weights -= rate * (mean_slope / (np.sqrt(mean_square) + 1e-6) + RECIPE.decay * weights)
    return layers


def _forward(layers: list[Singles], batch: _Batch) -> tuple[Singles, Singles, Singles, Singles]:
    """Both hidden layers, the answers, and the linear layer's."""
    first, second, second_bias, last, last_bias, linear = layers
    lower = np.maximum(batch.inputs @ first, 0)
    upper = np.maximum(lower @ second + second_bias, 0)
    return lower, upper, upper @ last + last_bias, batch.inputs @ linear + batch.line


def _differentiate(
    layers: list[Singles], batch: _Batch, noise: Singles, slopes: list[Singles]
) -> None:
    lower, upper, answers, shared = _forward(layers, batch)
    back, shared = _loss_slopes(answers, shared, batch, noise)
    np.matmul(batch.inputs.T, shared, out=slopes[5])
    slopes[4][:] = back.sum(axis=0)
    np.matmul(upper.T, back, out=slopes[3])
    back = (back @ layers[3].T) * (upper > 0)
    slopes[2][:] = back.sum(axis=0)
    np.matmul(lower.T, back, out=slopes[1])
    np.matmul(batch.inputs.T, (back @ layers[1].T) * (lower > 0), out=slopes[0])


def _loss_slopes(
    answers: Singles, shared: Singles, batch: _Batch, noise: Singles
) -> tuple[Singles, Singles]:
    """By the answers, and by the linear layer's.

    An example teaches the manoeuvre that it was, and the one that seemed likeliest, whose landing
    is the one reported. The loss is a smoothed Laplace likelihood, so surprises do not drag a mean.
    The means are taught by themselves, and the trust then chooses between them and the template.
    """
    rows = np.arange(len(answers))
    back, back_shared = np.zeros_like(answers), np.zeros_like(shared)
    likeliest = answers[:, LOGITS].argmax(axis=1)
    chances = np.exp(answers[:, LOGITS] - answers[:, LOGITS][rows, likeliest, None])
    chances /= chances.sum(axis=1, keepdims=True)
    chances[rows, batch.manoeuvres] -= 1
    back[:, LOGITS] = RECIPE.labels * chances
    for kinds, weight in ((likeliest, 1 - RECIPE.own), (batch.manoeuvres, RECIPE.own)):
        component = _components(answers)[rows, kinds]
        mean, step = component[:, :GUESSES] + shared, np.zeros_like(component)
        precision = np.full_like(mean, 1.5)
        precision[:, SPREADS] = np.exp(-component[:, GUESSES:].clip(-3.5, 3))
        step[:, :GUESSES] = weight * _pull(mean, precision, batch)
        trusting = batch.has_template * (kinds == GO_ON)[:, None]
        trust = trusting / (1 + np.exp(-answers[:, TRUST].clip(-20, 20)))
        if kinds is likeliest:
            # The network knows the people that it is fitted to, so their templates seem useless.
            apart = batch.usual - mean - RECIPE.strangeness / UNIT * noise
            pull = _pull(batch.usual - (1 - trust @ TRUSTS) * apart, precision, batch)
            back[:, TRUST] = (pull * apart) @ TRUSTS.T * trust * (1 - trust)
        else:
            mixed = mean + (trust @ TRUSTS) * (batch.usual - mean)
            square = ((mixed - batch.outcomes) @ SUMS * precision) ** 2
            lacking = batch.importance * (1 - square / np.sqrt(square + SMOOTHING))
            step[:, GUESSES:] = RECIPE.spreads * lacking[:, SPREADS]
        _components(back)[rows, kinds] += step
        back_shared += step[:, :GUESSES]
    return back, back_shared


def _pull(guesses: Singles, precision: Singles, batch: _Batch) -> Singles:
    miss = (guesses - batch.outcomes) @ SUMS * precision
    # The precision's root lets hard examples count for more than the likelihood would have it.
    pull = batch.importance * miss * np.sqrt(precision / (miss * miss + SMOOTHING))
    return np.asarray(pull @ SUMS.T)
