"""Turns, stops, slopes and high steps."""

from dataclasses import replace

import numpy as np
import pytest

from firmware_sim.contact import Truth
from firmware_sim.evaluation import ankles_only, evaluate, summary
from firmware_sim.landings import true_landings
from firmware_sim.scenarios.playing import SMALL_VIDEO, Setup, play
from firmware_sim.scenarios.scoring import encounter_with
from firmware_sim.scenarios.stepping_over import stepping_over_trial
from firmware_sim.scenarios.trials import Subject, Trial
from firmware_sim.strides import strides
from firmware_sim.walks import generated_walk
from tests.gait import walks
from tests.gait.forecasts import forecasts, next_swing, overground
from tests.risk.situations import FIRST, floor
from tripcore import Controller, Level, Walk
from tripcore.gait.layouts import STOP
from tripcore.gait.mixture_training import LOGITS
from tripcore.gait.profile import Profile, shipped_prior
from tripcore.risk.monitor import Monitor
from tripcore.risk.playback import Situation


def judged(forecast):
    others = forecast["others"]
    return [*forecast["swings"][: forecast["count"]], *others["swings"][: others["count"]]]


def test_a_steady_walk_has_no_alternatives_and_a_winding_one_has():
    assert not forecasts(overground())["others"]["count"][300:].any()
    found = forecasts(ankles_only(walks.winding(overground())))["others"]
    weights = found["swings"]["weight"][found["count"] > 0, 0]
    assert len(weights) > 30 and ((weights > 0) & (weights <= 1)).all()


def test_turns_are_predicted_and_their_ellipses_hold():
    figures = summary(evaluate(walks.winding(overground(40))))
    assert figures["predicted_percent"] == 100 and figures["error_300ms_cm"] < 8
    assert figures["inside_95_percent"] > 88


def stopping(walk):
    """It slows down, and the left foot closes beside the right. With that swing."""
    last = strides(walk.t, walk.left_ankle)[8]
    middle, rows = (last.start + last.end) // 2, np.arange(len(walk.t))
    left = walk.left_ankle[np.minimum(rows, last.end + 12)]
    right = walk.right_ankle[np.minimum(rows, middle)]
    start = left[last.start - 12]
    left[last.start - 12 :] = start + (left[last.start - 12 :] - start) * [0.5, 1, 0.6]
    slowed = walks.mapped(
        replace(walk, left_ankle=left, right_ankle=right),
        lambda at: at - np.outer(np.logaddexp(0, 2 * (at[:, 0] - start[0] + 0.5)), [0.17, 0, 0]),
    )
    return slowed, last


def test_the_whole_step_is_judged_until_the_foot_shows_that_it_stops():
    walk, last = stopping(overground())
    found, beside = forecasts(walk), walk.right_ankle[-1, 0]

    def furthest(row):
        swings = [s for s in judged(found[row]) if s["foot"] == 0 and s["weight"] > 0.99]
        return max(s["landing"][0] for s in swings if abs(s["origin"][0] - origin) < 0.1) - beside

    origin = walk.left_ankle[last.start - 12, 0]
    assert all(furthest(row) > 0.2 for row in range(last.start - 8, last.start + 8))
    assert furthest(last.landing - 3) < 0.1
    assert abs(next_swing(found[last.landing - 8], 0)["landing"][0] - beside) < 0.1


def test_even_a_sure_stop_counts_as_going_on_until_the_foot_is_in_the_air():
    prior = np.array([shipped_prior()])
    prior["last_bias"][0, LOGITS][STOP] += 40
    found = forecasts(overground(6), profile=Profile(prior=prior[0]))[120:]
    plain = forecasts(overground(6))[120:]
    start_in = next_to_land(plain)["start_in"]
    early, going_on = abs(start_in + 0.05) < 0.049, found["others"]["swings"][:, 0]
    assert early.sum() > 20 and (going_on["weight"][early] == 1).all()
    np.testing.assert_allclose(going_on["landing"][early], next_to_land(plain)["landing"][early])
    assert not found["others"]["count"][abs(start_in + 0.25) < 0.149].any()


def next_to_land(found):
    return found["swings"][
        np.arange(len(found)), (found["swings"]["landing_in"] > 0).argmax(axis=1)
    ]


@pytest.mark.parametrize("feed", ["full", "ankles"])
def test_the_knees_of_a_crouched_wearer_who_turns_are_no_obstacle(feed):
    walk = walks.winding(generated_walk(8, 0.8))
    subject = Subject.of(replace(walk, pelvis=walk.pelvis * [1, 1, 0] + [0, 0, 0.8]))
    (run,) = play(Trial(subject, subject.walk, [], 0), [Setup(feed=feed)], SMALL_VIDEO)
    assert run.log["level"].max() == Level.CLEAR


def test_a_side_step_is_checked_where_the_toes_are():
    t = np.arange(300) / 60

    def ankle(lane, start):
        step, phase = np.divmod(np.maximum(t - start, 0), 1.1)
        done = (1 - np.cos(np.pi * np.minimum(phase / 0.45, 1))) / 2
        return np.column_stack([0 * t, lane + 0.35 * (step + done), 0.08 + 0.2 * done * (1 - done)])

    walk = Walk(t, ankle(0.09, 0.5), ankle(-0.09, 1.05))
    row = t.searchsorted(0.5 + 3 * 1.1 + 0.15)
    forecast, y = forecasts(walk)[row], walk.left_ankle[row, 1]
    for x, level in ((0.12, Level.TRIP), (-0.25, Level.CLEAR)):
        tops = floor((x, x + 0.05, y + 0.17, y + 0.25, 0.2))
        assert Situation(forecast, tops, FIRST).assess(Monitor(), 0, 0, 1)["level"] == level


@pytest.mark.parametrize("slope", [0, 0.08, -0.08, 0.45, -0.45])
def test_landings_have_the_height_of_the_slope(slope):
    walk = walks.sloping(overground(15, 0.5), slope)
    verdicts = Controller(0).run(walk)
    landings = true_landings(walk)[4:]
    said = verdicts["feet"][walk.t.searchsorted(landings["time"] - 0.3), landings["foot"]]
    assert said["predicted"].all()
    error = abs(said["landing"][:, 2] - landings["spot"][:, 2]).mean()
    assert error < min(0.004 + 0.35 * abs(slope), 0.06)  # a stride is 0.8 m


def test_the_ellipses_of_an_erratic_wearer_widen_until_they_hold():
    walk, random = overground(90), np.random.default_rng(0)
    for stride in strides(walk.t, walk.left_ankle):  # it swerves when the forecast has been made
        late = np.interp(np.arange(len(walk.t)), [stride.landing - 12, stride.landing - 2], [0, 1])
        swerve = np.outer(late, [0, random.normal(0, 0.04), 0])
        walk = replace(walk, left_ankle=walk.left_ankle + swerve)
        walk = replace(
            walk, right_ankle=walk.right_ankle + np.roll(swerve, 36, axis=0) * late[:, None]
        )
    assert np.mean(evaluate(walk)[0.3]["inside"][30:]) > 0.9


def test_a_lifted_foot_is_believed_but_only_as_far_as_it_is_lifted():
    cleared, hit = [], []
    for seed in range(3):
        trial = stepping_over_trial(Subject.of(generated_walk(32, 0.9, seed)), seed)
        (run,) = play(trial, [Setup()], SMALL_VIDEO)
        truth = Truth(trial.walk)
        for met in (encounter_with(run, truth, obstacle) for obstacle in trial.obstacles):
            if met.contact:
                hit.append(met.lead > 0.45 and met.trip_in_time)
            elif met.gap > 0.05:
                cleared.append(
                    run.log["level"][run.walk.t.searchsorted(met.time) - 1] != Level.TRIP
                )
    assert len(hit) > 3 and all(hit)
    assert len(cleared) > 5 and np.mean(cleared) > 0.6  # some are nearest as the foot lifts
