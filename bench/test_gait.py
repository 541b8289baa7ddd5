"""Conditioning beside movement_primitives: add one point, give mean and variance at 32 phases."""

import numpy as np

from firmware_sim.walks import generated_walk, in_ground_frame
from tests.gait.peer import peer_promp, random_prior
from tripcore.gait.basis import PHASES
from tripcore.gait.bodies import bodies_of
from tripcore.gait.playback import play
from tripcore.gait.predictors import make_predictor
from tripcore.gait.promp import ProMP

PHASE, POINT, NOISE = 0.4, (0.3, 0.02, 0.1), 1e-4


def peer_job(monkeypatch, prior):
    peer, phases = peer_promp(monkeypatch, *prior), PHASES.copy()
    point, noise = np.array(POINT), NOISE * np.eye(3)

    def job():
        posterior = peer.condition_position(point, noise, PHASE)
        return posterior.mean_trajectory(phases), posterior.var_trajectory(phases)

    return job


def test_condition_and_predict(beside, monkeypatch):
    prior = random_prior(np.random.default_rng(0))
    ours, peer = ProMP(*prior), peer_job(monkeypatch, prior)
    x, y, z = POINT

    def job():  # one Python call each time, and from the prior each time, as the peer's is
        ours.condition(PHASE, x, y, z, NOISE, True)

    job()
    np.testing.assert_allclose([ours.path, ours.variance], peer(), atol=1e-10)
    beside(job, peer, peer_name="movement_primitives", target=50, gate=80)


def test_default_predictor_tick(beside, monkeypatch):
    """Three whole swings and learning, against the peer's one conditioning of one swing."""
    bodies, predictor = bodies_of(in_ground_frame(generated_walk(30))), make_predictor()
    peer = peer_job(monkeypatch, random_prior(np.random.default_rng(0)))
    assert play(predictor, bodies, keep=False)["count"] == 3
    beside(
        lambda: play(predictor, bodies, keep=False),
        peer,
        peer_name="movement_primitives",
        target=10,
        gate=10,
        repeats=len(bodies),
    )
