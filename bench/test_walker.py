"""The paper's HMMs beside hmmlearn, and the gallery beside scikit-learn's nearest equivalent."""

import numpy as np
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from firmware_sim.floor.forces import generated_steps
from tests.walker.twins import twin
from tripcore.walker.gallery import Gallery
from tripcore.walker.hmm import HmmBank, train

PEOPLE, STEPS, WINDOWS, STATES, ALPHABET, ITERATIONS, PSEUDOCOUNT = 37, 20, 7, 6, 64, 10, 0.1
SYMBOLS = np.random.default_rng(0).integers(
    ALPHABET, size=(PEOPLE, STEPS * WINDOWS), dtype=np.int32
)
OFFSETS = np.arange(STEPS + 1) * WINDOWS


def train_all(iterations=ITERATIONS):
    return [train(own, OFFSETS, STATES, ALPHABET, iterations, PSEUDOCOUNT) for own in SYMBOLS]


def test_hmm_scoring(beside):
    models, step = train_all(), SYMBOLS[0, :WINDOWS]
    bank, twins, column = (
        HmmBank(*zip(*models, strict=True)),
        [twin(*m) for m in models],
        step[:, None],
    )

    def peer():
        return [model.score(column) for model in twins]

    np.testing.assert_allclose(bank.score(step), peer())
    beside(lambda: bank.score(step), peer, peer_name="hmmlearn", target=1000, gate=1900)


def test_hmm_training(beside):
    starts = train_all(0)

    def peer():
        return [
            twin(*start, ITERATIONS, PSEUDOCOUNT).fit(own[:, None], [WINDOWS] * STEPS)
            for start, own in zip(starts, SYMBOLS, strict=True)
        ]

    for (_, emit), model in zip(train_all(), peer(), strict=True):
        np.testing.assert_allclose(emit, model.emissionprob_)
    beside(train_all, peer, peer_name="hmmlearn", target=20, gate=42, rounds=5)


@pytest.mark.parametrize(("people", "gate"), [(10, 1.8), (500, 5)])
def test_identifying_five_steps(beside, people, gate):
    """The peer has one Gaussian a person where the gallery has eight, and no stranger test."""
    cast = {str(number): generated_steps(number, 32) for number in range(people)}
    gallery, steps = Gallery.enroll(cast), generated_steps(7, 5, seed=1)
    phases = np.linspace(0, 1, 29)

    def outlines(steps):
        curves = [np.interp(phases * (len(s) - 1), np.arange(len(s)), s) for s in steps]
        return np.column_stack([np.array(curves) / 700, np.log([len(s) for s in steps])])

    model = QuadraticDiscriminantAnalysis(reg_param=1e-3, tol=0)
    model.fit(np.vstack([outlines(own) for own in cast.values()]), np.repeat(list(cast), 32))

    def peer():
        return model.classes_[model.decision_function(outlines(steps)).sum(axis=0).argmax()]

    assert gallery.identify(steps).best == peer() == "7"
    beside(lambda: gallery.identify(steps), peer, peer_name="scikit-learn QDA", target=2, gate=gate)
