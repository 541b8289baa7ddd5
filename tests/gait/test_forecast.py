"""What the default predictor promises the checker."""

from dataclasses import replace

import numpy as np
import pytest

from firmware_sim.evaluation import evaluate, summary
from firmware_sim.landings import true_landings
from firmware_sim.walks import generated_walk, in_ground_frame
from tests.gait import walks
from tests.gait.forecasts import forecasts, next_swing, overground, points_of
from tripcore import Controller, Reason


@pytest.mark.parametrize("speed", [0.4, 1.0, 1.8])
def test_three_swings_from_a_strangers_first_moments(speed):
    found = forecasts(overground(12, speed))[30:]
    assert (found["count"] == 3).all() and not found["reasons"].any()
    swings = found["swings"]
    assert (np.diff(swings["foot"]) != 0).all() and (np.diff(swings["landing_in"]) > 0).all()
    events = np.stack([swings[f"{name}_in"] for name in ("start", "toe_off", "heel_strike", "end")])
    assert (np.diff(events, axis=0) > 0).all()
    assert all(np.isfinite(swings[name]).all() for name in swings.dtype.names)
    assert (swings["spread"] > 0).all() and (np.linalg.eigvalsh(swings["landing_cov"]) > 0).all()
    assert (swings["response"] >= 0).all() and (swings["response"] <= 1).all()
    assert (swings["response"][:, :, :2, -1] == 1).all() and not swings["response"][
        :, :, 2, -1
    ].any()


@pytest.mark.parametrize(("speed", "most"), [(0.4, 3.5), (1.0, 4), (1.8, 6)])
def test_generated_walks_are_predicted(speed, most):
    figures = summary(evaluate(generated_walk(40, speed), feed="ankles"))
    assert figures["predicted_percent"] == 100
    assert figures["error_300ms_cm"] < most and figures["inside_95_percent"] > 88


def test_a_moving_foot_is_always_on_a_path():
    walk = overground()
    found = forecasts(walk)
    for foot, ankle in enumerate((walk.left_ankle, walk.right_ankle)):
        moving = np.flatnonzero(np.hypot(*np.gradient(ankle[:, :2], walk.t, axis=0).T) > 0.5)
        for sample in moving[moving > 120]:
            swing = next(s for s in found["swings"][sample] if s["foot"] == foot)
            times = np.linspace(swing["start_in"], swing["end_in"], 32)
            here = [np.interp(0, times, axis) for axis in points_of(swing).T]
            assert np.linalg.norm(here - ankle[sample]) < 0.025


def test_the_shoe_is_followed_when_the_feed_has_it():
    walk = generated_walk(15, treadmill=False)
    line = walk.left_toe - walk.left_heel
    pitch = np.arctan2(line[:, 2], np.hypot(*line[:, :2].T))
    pitch -= np.median(pitch[np.linalg.norm(np.gradient(walk.left_ankle, axis=0), axis=1) < 1e-4])
    misses = []
    for feed in (walk, overground(15, 0.8)):
        swing = next_swing(forecasts(feed)[720], 0)
        times = 12 + np.linspace(swing["start_in"], swing["end_in"], 32)
        misses.append(np.abs(swing["pitch"] - np.interp(times, walk.t, pitch)).mean())
    assert misses[0] < 0.06 and misses[0] < misses[1] < 0.2


@pytest.mark.parametrize("push", [(0.2, 0.1, 0.15), (-0.2, -0.1, 0.15), (0, 0, 0.15)])
def test_an_assisted_step_is_followed(push):
    walk, stride = walks.pushed(overground(), "left", 10, *push)
    assisted = np.zeros((len(walk.t), 2), bool)
    assisted[stride.start : stride.landing, 0] = True
    found = forecasts(walk, assisted=assisted)
    assert not found["reasons"][30:].any()
    late = stride.landing - 7
    swing = next_swing(found[late], 0)
    assert np.linalg.norm(swing["landing"] - walk.left_ankle[stride.landing + 15]) < 0.09
    height = np.interp(walk.left_ankle[late + 2, 0], *points_of(swing)[:, ::2].T)
    assert height == pytest.approx(walk.left_ankle[late + 2, 2], abs=0.025)


def test_turning_mirroring_and_moving_a_walk_do_the_same_to_its_predictions():
    walk = replace(
        generated_walk(12), left_rotation=None, right_rotation=None, pelvis_rotation=None
    )
    cosine, sine = np.cos(2.2), np.sin(2.2)
    turn = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]]) @ np.diag([1, -1, 1])
    shift = np.array([300.0, -70.0, 0.4])
    other = walks.mapped(walk, lambda at: at @ turn.T + shift)
    other = replace(
        other, left_ankle=other.right_ankle, right_ankle=other.left_ankle,
        left_toe=other.right_toe, right_toe=other.left_toe,
    )  # fmt: skip
    plain, changed = Controller().run(walk)["feet"][60:], Controller().run(other)["feet"][60:, ::-1]
    np.testing.assert_allclose(changed["landing"], plain["landing"] @ turn.T + shift, atol=1e-4)
    np.testing.assert_allclose(
        changed["landing_cov"], turn @ plain["landing_cov"] @ turn.T, atol=1e-6
    )
    np.testing.assert_allclose(changed["heel_strike_in"], plain["heel_strike_in"], atol=1e-4)


def test_a_belt_changes_nothing_but_the_frame():
    walk = generated_walk(12, 0.8)
    travel = np.outer(0.8 * walk.t, [1, 0, 0])[60:, None]
    over = Controller(0).run(in_ground_frame(walk))["feet"]["landing"][60:]
    given, estimated = (Controller(belt).run(walk)["feet"]["landing"][60:] for belt in (0.8, None))
    np.testing.assert_allclose(given + travel, over, atol=1e-4)
    assert np.median(np.linalg.norm(estimated + travel - over, axis=-1)[240:]) < 0.01


@pytest.mark.parametrize("predictor", ["default", "paper"])
def test_no_prediction_changes_when_later_samples_do(predictor):
    walk = overground()
    altered, stride = walks.pushed(walk, "left", 13, length=0.2)
    first, second = (forecasts(each, predictor) for each in (walk, altered))
    assert first[: stride.start].tobytes() == second[: stride.start].tobytes()
    assert first["count"][stride.start - 1] > 0 and first.tobytes() != second.tobytes()


@pytest.mark.parametrize("rate", [50, 240])
def test_other_rates_and_lost_samples_cost_little(rate):
    walk = generated_walk(40, rate=rate)
    poor = walks.lossy(walks.jittered(walk, 0.001), 0.1)
    plain = summary(evaluate(generated_walk(40), feed="ankles"))
    figures = summary(evaluate(poor, feed="ankles", landings=true_landings(walk)))
    assert figures["predicted_percent"] == 100
    assert figures["error_300ms_cm"] < 1.2 * plain["error_300ms_cm"]


def test_standing_noisily_is_standing():
    still = walks.mapped(overground(), lambda at: np.tile([0, at[0, 1], 0.08], (len(at), 1)))
    found = forecasts(walks.noisy(still, 0.002))[40:]
    assert (found["reasons"] == Reason.STANDING).all() and not found["count"].any()


def test_prediction_resumes_soon_after_a_long_gap():
    walk = walks.with_gaps(overground(), 0.4, 5)
    found = forecasts(walk)
    assert not found["reasons"][found["time"] % 5 > 0.3].any()
    assert (found["reasons"][np.diff(found["time"], prepend=0) > 0.3] == Reason.LEARNING).all()
