from dataclasses import replace

import numpy as np
import pytest

from firmware_sim.evaluation import evaluate, summary
from firmware_sim.landings import true_landings
from tests.gait import walks
from tests.gait.forecasts import forecasts, next_swing, overground
from tripcore import Controller, Level, Reason
from tripcore.gait.basis import basis
from tripcore.gait.training import fit_profile


def test_it_is_learning_until_it_has_seen_twenty_swings():
    walk = overground(30)
    verdicts = Controller(predictor="paper").run(walk)
    learning = verdicts["assessment"]["reasons"] & Reason.LEARNING > 0
    landings = true_landings(walk)["time"]
    assert learning[walk.t < landings[19]].all()
    assert (verdicts["assessment"]["level"][learning] == Level.UNKNOWN).all()
    assert not learning[walk.t > landings[22]].any()
    assert verdicts["feet"]["predicted"][~learning].all()


def test_it_is_good_at_its_own_speed_and_poor_at_another():
    profile = fit_profile([overground(30)])
    assert len(profile.swings) == 20
    same, other = (
        summary(evaluate(overground(20, speed, seed=1), "paper", profile)) for speed in (1.0, 0.6)
    )
    assert same["predicted_percent"] == 100
    assert same["error_450ms_cm"] < 5 and other["error_450ms_cm"] > 3 * same["error_450ms_cm"]


def test_a_planted_foot_is_expected_to_repeat_the_mean_swing():
    profile = fit_profile([overground(30)])
    forecast = forecasts(overground(20), "paper", profile)[600:]
    swing = next(s for s in forecast["swings"][:, 1] if not s["under_way"] and s["foot"] == 0)
    mean = profile.swings[profile.swings[:, 0] == 0].mean(axis=0)
    np.testing.assert_allclose(swing["path"][0], basis(10) @ mean[2:12], atol=1e-5)
    assert swing["end_in"] - swing["start_in"] == pytest.approx(profile.swings[:, 1].mean(), 1e-4)


@pytest.mark.parametrize("copies", [1, 20])
def test_one_swing_or_identical_swings_still_react(copies):
    """Their sample covariance is zero, with which conditioning would silently change nothing."""
    trained = fit_profile([overground(30)])
    profile = replace(trained, swings=np.repeat(trained.swings[5:6], copies, axis=0))
    walk = overground(8)
    wide, stride = walks.pushed(walk, "left", 4, width=0.1)
    plain, moved = (
        next_swing(forecasts(each, "paper", profile)[stride.landing - 6], 0)["landing"][1]
        for each in (walk, wide)
    )
    assert moved - plain > 0.003
