import numpy as np
import pytest

from tests.walker.twins import transitions, twin
from tripcore import InputError
from tripcore.walker.codebook import Codebook
from tripcore.walker.hmm import HmmBank, train
from tripcore.walker.paper import PaperSettings, window_features
from tripcore.walker.steps import Steps


def sequences(seed, lengths, alphabet):
    symbols = np.random.default_rng(seed).integers(alphabet, size=sum(lengths), dtype=np.int32)
    return symbols, np.cumsum([0, *lengths])


def assert_proper(stay, emit):
    for rows in (transitions(stay), emit):
        assert (rows >= 0).all()
        np.testing.assert_allclose(rows.sum(axis=1), 1)
    assert np.isfinite(HmmBank([stay], [emit]).score(np.arange(emit.shape[1], dtype=np.int32)))


@pytest.mark.parametrize(("states", "length"), [(1, 3), (6, 1), (6, 7), (6, 8), (12, 900)])
def test_scoring_agrees_with_hmmlearn(states, length):
    random = np.random.default_rng(length)
    stay, emit = random.uniform(size=(11, states)), random.dirichlet(np.ones(20), (11, states))
    stay[:, -1] = 1
    symbols, _ = sequences(0, [length], 20)
    expected = [twin(*model).score(symbols[:, None]) for model in zip(stay, emit, strict=True)]
    np.testing.assert_allclose(HmmBank(stay, emit).score(symbols), expected, rtol=1e-10)


@pytest.mark.parametrize("states", [3, 6])
def test_training_agrees_with_hmmlearn(states):
    lengths = [7, 6, 9, 1, 2, 12, 7, 40]
    data = sequences(states, lengths, 16)
    peer = twin(*train(*data, states, 16, 0, 0.1), 10, 0.1).fit(data[0][:, None], lengths)
    stay, emit = train(*data, states, 16, 10, 0.1)
    np.testing.assert_allclose(transitions(stay), peer.transmat_, atol=1e-10)
    np.testing.assert_allclose(emit, peer.emissionprob_, atol=1e-10)


def test_many_states_leave_no_empty_transition_row():
    """https://github.com/hmmlearn/hmmlearn/issues/110"""
    assert_proper(*train(*sequences(0, [3600], 8), 15, 8, 100, 1e-6))


def test_a_state_that_no_sample_reaches_stays_proper():
    """https://github.com/hmmlearn/hmmlearn/issues/169"""
    assert_proper(*train(*sequences(0, [2, 2, 1], 8), 6, 8, 20, 0.1))


def test_a_prior_below_one_gives_no_negative_probability():
    """https://github.com/hmmlearn/hmmlearn/issues/108"""
    data = sequences(0, [3, 4], 8)
    assert_proper(*train(*data, 6, 8, 20, 0.5))
    for pseudocount in (-0.5, 0, np.nan):
        with pytest.raises(InputError, match="pseudocount"):
            train(*data, 6, 8, 20, pseudocount)


def test_nothing_is_read_out_of_bounds():
    symbols, offsets = sequences(0, [5], 8)
    bank = HmmBank(*([part] for part in train(symbols, offsets, 3, 8, 1, 0.1)))
    for bad in ([8], [-1], []):
        with pytest.raises(InputError, match="symbol"):
            bank.score(np.array(bad, np.int32))
    with pytest.raises(InputError, match="offsets"):
        train(symbols, offsets + 1, 3, 8, 1, 0.1)


def test_windows_of_15_overlap_by_5():
    ramp = np.arange(1.0, 36)
    features, offsets = window_features(Steps.pack([ramp, ramp[:10]], 100), PaperSettings())
    windows = [ramp[:15], ramp[10:25], ramp[20:], np.pad(ramp[:10], (0, 5))]
    expected = [[w.mean(), w.std(), w.min(), w.max()] for w in windows]
    np.testing.assert_allclose(features, expected, rtol=1e-6)
    assert offsets.tolist() == [0, 3, 4]


def test_codewords_move_to_their_classes_and_the_nearest_is_the_symbol():
    labels = np.arange(400) % 4
    points = np.random.default_rng(0).normal(size=(400, 4)) + 10 * np.eye(4)[labels]
    few = Codebook(points, labels, 4)
    assert np.linalg.norm(few.codewords - 10 * np.eye(4), axis=1).mean() < 1.3  # a point: 1.9
    many = Codebook(points, labels, 37)
    distances = np.linalg.norm(points[:, None] - many.codewords, axis=2)
    assert (many.symbols(points) == distances.argmin(axis=1)).all()
