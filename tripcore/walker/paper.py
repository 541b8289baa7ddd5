"""The method of Pirttikangas, Suutala, Riekki and Röning (2003): windows, LVQ, an HMM a person."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tripcore.walk import Floats
from tripcore.walker.codebook import Codebook
from tripcore.walker.hmm import HmmBank, train
from tripcore.walker.steps import Steps

RATE = 100.0  # Hz, at which windows are counted
ITERATIONS = 10
PSEUDOCOUNT = 0.1


@dataclass(frozen=True)
class PaperSettings:
    window: int = 15  # samples
    overlap: int = 5
    states: int = 6
    codewords: int = 512


class PaperModel:
    def __init__(self, people: Sequence[Steps], settings: PaperSettings | None = None) -> None:
        self._settings = settings = settings or PaperSettings()
        windows = [window_features(steps, settings) for steps in people]
        points = np.concatenate([features for features, _ in windows])
        labels = np.repeat(np.arange(len(people)), [len(features) for features, _ in windows])
        self._scale = 1 / points.std(axis=0)
        self._codebook = Codebook(points * self._scale, labels, settings.codewords)
        alphabet = len(self._codebook.codewords)
        models = [
            train(
                self._symbols(features), offsets, settings.states, alphabet, ITERATIONS, PSEUDOCOUNT
            )
            for features, offsets in windows
        ]
        self._bank = HmmBank(*zip(*models, strict=True))

    def log_likelihoods(self, steps: Steps) -> Floats:
        """Of each step under each person's model: (steps, people)."""
        features, offsets = window_features(steps, self._settings)
        symbols = self._symbols(features)
        return np.array([self._bank.score(symbols[start:end]) for start, end in pairwise(offsets)])

    def _symbols(self, features: NDArray[np.float32]) -> NDArray[np.int32]:
        return self._codebook.symbols(features * self._scale)


def window_features(
    steps: Steps, settings: PaperSettings
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Each window's mean, deviation, minimum and maximum, and where each step's windows start.

    A step's last window may run past its end, where the force is zero.
    """
    steps = steps.at_rate(RATE)
    hop = settings.window - settings.overlap
    counts = np.maximum(-((settings.overlap - np.diff(steps.offsets)) // hop), 1)
    offsets = np.cumsum([0, *counts])
    starts = np.repeat(steps.offsets[:-1] - hop * offsets[:-1], counts) + hop * np.arange(
        offsets[-1]
    )
    places = starts + np.arange(settings.window)[:, None]
    windows = steps.force.take(places, mode="clip") * (
        places < np.repeat(steps.offsets[1:], counts)
    )
    return np.stack([windows.mean(0), windows.std(0), windows.min(0), windows.max(0)], 1), offsets
