import numpy as np
import pytest

from tests.gait.peer import peer_promp, random_prior
from tripcore import InputError
from tripcore.gait.basis import PHASES, basis, projection
from tripcore.gait.promp import ProMP


def design(phases):
    """Φ for all three axes, from the definition."""
    bumps = np.exp(-((np.asarray(phases)[:, None] - np.linspace(0, 1, 10)) ** 2) * 81 / 2)
    return np.kron(np.eye(3), bumps / bumps.sum(axis=1, keepdims=True))


def batch_formula(mean, covariance, phases, points, noise):
    phi = design(phases)
    inverse = np.linalg.inv(noise * np.eye(len(phi)) + phi @ covariance @ phi.T)
    gain = covariance @ phi.T @ inverse
    return mean + gain @ (points.T.ravel() - phi @ mean), covariance - gain @ phi @ covariance


@pytest.mark.parametrize("seed", range(12))
def test_point_by_point_equals_the_batch_formula(seed):
    random = np.random.default_rng(seed)
    prior = random_prior(random, swings=random.integers(2, 60))
    phases = random.random(random.integers(1, 40))
    points, noise = random.normal(0, 0.5, (len(phases), 3)), 10 ** random.uniform(-5, -1)
    promp = ProMP(*prior)
    for phase, point in zip(phases, points, strict=True):
        promp.condition(phase, *point, noise)

    mean, covariance = batch_formula(*prior, phases, points, noise)
    phi = design(PHASES)
    np.testing.assert_allclose(promp.mean, mean, atol=1e-8)
    np.testing.assert_allclose(promp.covariance, covariance, atol=1e-11)
    np.testing.assert_allclose(promp.path.T.ravel(), phi @ mean, atol=1e-8)
    np.testing.assert_allclose(
        promp.variance.T.ravel(), np.diag(phi @ covariance @ phi.T), atol=1e-11
    )


def test_agrees_with_movement_primitives(monkeypatch):
    random = np.random.default_rng(0)
    prior = random_prior(random)
    ours, peer = ProMP(*prior), peer_promp(monkeypatch, *prior)
    for phase in (0.0, 0.13, 0.5, 1.0):
        point = random.normal(0, 0.5, 3)
        ours.condition(phase, *point, 1e-4)
        peer = peer.condition_position(point, 1e-4 * np.eye(3), phase)
        np.testing.assert_allclose(ours.path, peer.mean_trajectory(PHASES.copy()), atol=1e-9)
        np.testing.assert_allclose(ours.variance, peer.var_trajectory(PHASES.copy()), atol=1e-12)

    path = np.column_stack([PHASES, np.sin(3 * PHASES), PHASES**2])
    weights = peer.weights(PHASES.copy(), path, lmbda=1e-6)
    np.testing.assert_allclose((projection(10) @ path).T.ravel(), weights, atol=1e-8)
    np.testing.assert_allclose(basis(10) @ projection(10) @ path, path, atol=5e-3)


def test_bad_arguments_are_refused():
    with pytest.raises(InputError, match="shape"):
        ProMP(np.zeros(29), np.eye(30))
    with pytest.raises(InputError, match="finite"):
        ProMP(np.full(30, np.nan), np.eye(30))
    for arguments in [(1.1, 0, 0, 0, 1), (0.5, np.nan, 0, 0, 1), (0.5, 0, 0, 0, 0)]:
        with pytest.raises(InputError, match="phase"):
            ProMP(np.zeros(30), np.eye(30)).condition(*arguments)
