"""Fits the network of network.pxd, by Adam, in NumPy."""

import numpy as np
from numpy.typing import NDArray

from tripcore.gait.layouts import (
    ANSWERS,
    CONTEXT,
    HIDDEN,
    INPUTS,
    OUTPUTS,
)  # fmt: skip

Singles = NDArray[np.float32]
BATCH = 256
RATE = 4e-3
DECAY = 0.2
WHITENING = 0.02  # the least variance, of standardised inputs, that is scaled up to 1
NOISE = 0.1
FORGETFUL = 0.35  # share of examples shown without their habit, as a stranger's would be
IMPORTANCE = np.outer([1, 0.4, 0.2], [1, 1, 0.6, 0.3]).ravel().astype(np.float32)
SHAPES = [(INPUTS, HIDDEN), (HIDDEN, HIDDEN), (HIDDEN,), (INPUTS + HIDDEN, 2 * OUTPUTS)]


def fit_network(
    inputs: Singles, outcomes: Singles, rounds: int, random: np.random.Generator
) -> dict[str, Singles]:
    """The network's fields of layouts.PRIOR. An outcome that was never seen is NaN."""
    inputs = inputs.copy()
    inputs[random.random(len(inputs)) < FORGETFUL, CONTEXT:-1] = 0
    whitening = _whitening(inputs)
    inputs = inputs @ whitening
    # The layers start from a straight-line fit, and learn what it leaves.
    whole = np.isfinite(outcomes).all(axis=1)
    moments = (inputs[whole].T @ inputs[whole]).astype(float) + np.eye(INPUTS)
    line = np.linalg.solve(moments, inputs[whole].T @ outcomes[whole]).astype(np.float32)
    left = outcomes - inputs @ line
    scale = np.nanstd(left, axis=0)
    first, second, second_bias, last = _descend(inputs, left / scale, rounds, random)

    last[:, :OUTPUTS] *= scale
    last[:INPUTS, :OUTPUTS] += line
    last[INPUTS - 1, OUTPUTS:] += np.log(scale)
    last[:INPUTS] = whitening @ last[:INPUTS]
    last = np.pad(last, [(0, 0), (0, ANSWERS - 2 * OUTPUTS)])
    return {"first": whitening @ first, "second": second, "second_bias": second_bias, "last": last}


def _whitening(inputs: Singles) -> Singles:
    """A matrix that centres and decorrelates the inputs, and keeps the last, which is 1."""
    sample = inputs[::5, :-1].astype(float)
    deviation = sample.std(axis=0) + 1e-3
    values, vectors = np.linalg.eigh(np.cov((sample / deviation).T))
    matrix = np.eye(INPUTS)
    matrix[:-1, :-1] = vectors / np.sqrt(values + WHITENING) @ vectors.T / deviation[:, None]
    matrix[-1, :-1] = -sample.mean(axis=0) @ matrix[:-1, :-1]
    return matrix.astype(np.float32)


def _layers(flat: Singles) -> list[Singles]:
    ends = np.cumsum([np.prod(shape) for shape in SHAPES])[:-1]
    return [part.reshape(shape) for part, shape in zip(np.split(flat, ends), SHAPES, strict=True)]


def _descend(
    inputs: Singles, targets: Singles, rounds: int, random: np.random.Generator
) -> list[Singles]:
    size = sum(int(np.prod(shape)) for shape in SHAPES)
    weights, slope, mean_slope, mean_square = np.zeros((4, size), np.float32)
    layers, slopes = _layers(weights), _layers(slope)
    for layer in layers[:2]:
        layer[:] = random.normal(0, len(layer) ** -0.5, layer.shape)
    importance, targets = IMPORTANCE * np.isfinite(targets), np.nan_to_num(targets)
    noise = NOISE * random.standard_normal((16 * BATCH, INPUTS), np.float32)
    noise[:, -1] = 0
    for done in range(rounds):
        batch = random.integers(len(inputs), size=BATCH)
        noisy = inputs[batch] + noise[random.integers(15 * BATCH) :][:BATCH]
        _differentiate(layers, noisy, targets[batch], importance[batch], slopes)
        mean_slope += 0.1 * (slope - mean_slope)
        mean_square += 0.01 * (slope * slope - mean_square)
        rate = RATE * min(done / 100, 1 - done / rounds)
        weights -= rate * (mean_slope / (np.sqrt(mean_square) + 1e-6) + DECAY * weights)
    return layers


def _differentiate(
    layers: list[Singles],
    inputs: Singles,
    targets: Singles,
    importance: Singles,
    slopes: list[Singles],
) -> None:
    """The loss is a smoothed Laplace likelihood, so a few surprises do not drag the mean."""
    first, second, second_bias, last = layers
    lower = np.maximum(inputs @ first, 0)
    upper = np.maximum(lower @ second + second_bias, 0)
    seen = np.hstack([inputs, upper])
    answers = seen @ last
    precision = np.exp(-np.clip(answers[:, OUTPUTS:], -6, 6))
    miss = (answers[:, :OUTPUTS] - targets) * precision
    pull = miss / np.sqrt(miss * miss + 0.3)
    # The root lets hard examples count for more than the likelihood would have it.
    back = np.hstack([importance * pull * np.sqrt(precision), importance * 0.3 * (1 - miss * pull)])
    np.matmul(seen.T, back, out=slopes[3])
    back = (back @ last[INPUTS:].T) * (upper > 0)
    slopes[2][:] = back.sum(axis=0)
    np.matmul(lower.T, back, out=slopes[1])
    np.matmul(inputs.T, (back @ second.T) * (lower > 0), out=slopes[0])
