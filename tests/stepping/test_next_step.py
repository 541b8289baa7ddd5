"""A wearer who stands has a next step, and it sets the level."""

from dataclasses import replace

import numpy as np
import pytest

from firmware_sim.camera import CameraPath
from firmware_sim.contact import Truth
from firmware_sim.scenarios import suite
from firmware_sim.scenarios.playing import LOG, SMALL_VIDEO, Run, Setup, play
from firmware_sim.scenarios.step_scoring import step_figures, step_score
from firmware_sim.scenarios.stepping import stepping_trial
from firmware_sim.scenarios.trials import Obstacle, Subject, Trial
from firmware_sim.scene import Box
from firmware_sim.walks import generated_walk
from firmware_sim.walks.frames import moved
from firmware_sim.walks.stepped import PATTERNS, stepped_walk
from tests.gait.walks import noisy
from tests.stepping.wearer import ARRIVED, EVEN, TIP, Wearer, advice_of, levels
from tripcore import Controller, Level, Reason
from tripcore.series import POINTS, ROTATIONS, arrays_of

each_feed = pytest.mark.parametrize("ankles", [False, True], ids=["full", "ankles"])


@each_feed
@pytest.mark.parametrize(("height", "reason"), [(0.1, Reason.OBSTACLE), (-0.2, Reason.DROP)])
def test_a_warning_lasts_through_a_long_pause(ankles, height, reason):
    wearer = Wearer(rests={ARRIVED: 30}, ankles=ankles)
    wearer.put(0.15, length=1.0, height=height)
    wearer.until_trigger(before=29.5)
    standing = wearer.until(wearer.steps[ARRIVED].lifts - 0.1)
    assert levels(standing) == {Level.CAUTION}
    assert all(reason | Reason.STANDING in verdict.reasons for verdict in standing)
    assert Level.TRIP in levels(wearer.until(wearer.steps[ARRIVED].lands - 0.3))


@each_feed
def test_a_wall_beyond_the_next_step_leaves_it_clear(ankles):
    wearer = Wearer(ankles=ankles)
    wearer.put(0.55, width=2, height=1.2)  # the step after would meet it
    wearer.until_trigger(before=3.5)
    assert levels(wearer.until(wearer.steps[ARRIVED].lifts - 0.1)) == {Level.CLEAR}


@pytest.mark.parametrize("y", [0.11, -0.11])
def test_either_foot_may_go_first_from_side_by_side(y):
    wearer = Wearer(pattern="step-to")
    wearer.put(0.2, length=0.1, width=0.1, y=y)
    verdict = wearer.until_trigger()
    assert verdict.level == Level.CAUTION and verdict.hazard.foot == ("left" if y > 0 else "right")


def test_the_leading_foot_may_go_first_after_a_stand():
    wearer = Wearer(length=0.3)
    wearer.put(0.12, length=0.1, width=0.1, y=wearer.steps[ARRIVED].other[1] * 1.4)
    verdict = wearer.until_trigger()
    assert verdict.level == Level.CAUTION and verdict.hazard.foot != wearer.side()


@pytest.mark.parametrize("planned", [False, True])
def test_a_foot_may_turn_into_what_is_beside_its_toes(planned):
    wearer = Wearer(pattern="step-to")
    wearer.put(-0.15, length=0.08, width=0.1, y=0.11 + 0.15)
    wearer.until_trigger(before=0.3)
    if planned:
        wearer.controller.plan_step("left", -0.04, 1, 0.05)
    assert wearer.tick().level == Level.CAUTION


def test_the_lengths_checked_are_the_wearers_own():
    def level(length):
        wearer = Wearer(9, {8: 2}, length=length)
        wearer.put(0.38, step=8)
        return wearer.until_trigger(8).level

    assert (level(0.2), level(0.45)) == (Level.CLEAR, Level.CAUTION)


def test_advice_lasts_as_long_as_its_hazard():
    wearer = Wearer(rests={ARRIVED: 12}, degrees_down=57, pelvis_height=0.97)
    gone = wearer.steps[ARRIVED].lifts - 4
    wearer.put(0.33, length=0.1, width=0.1, y=wearer.steps[ARRIVED].end[1], vanishes_at=gone)
    wearer.until_trigger(before=11)
    advice = np.array([advice_of(verdict) for verdict in wearer.until(gone)])
    assert advice[:, wearer.steps[ARRIVED].foot].any(axis=1).all()
    after = wearer.until(gone + 2)[-1]
    assert after.level == Level.CLEAR and not advice_of(after).any() and not after.stop


def test_stop_lasts_before_a_wall():
    wearer = Wearer()
    wearer.put(0.05, width=2, height=1.0)
    wearer.until_trigger(before=3)
    assert all(verdict.stop for verdict in wearer.until(wearer.steps[ARRIVED].lifts - 0.1))


@pytest.mark.parametrize("noise", [0, 0.002])
@pytest.mark.parametrize("swing", [0.8, 2.5, 12])
def test_any_foot_is_followed_however_slow(swing, noise):
    stepped = stepped_walk(replace(EVEN, swing=swing, length=0.2, noise=noise), 8)
    verdicts, t = Controller().run(stepped.fed(stepped.walk, 0)), stepped.walk.t
    assert not verdicts["belt_velocity"].any()
    for step in stepped.steps[3:]:
        middle = verdicts[(t > step.lifts + 0.35 * swing) & (t < step.lands - 0.3 * swing)]
        assert middle["feet"]["swinging"][:, step.foot].all()
        assert not (
            middle["assessment"]["reasons"] & ~np.uint32(Reason.NO_CAMERA | Reason.UNSEEN_GROUND)
        ).any()
        misses = middle["feet"]["landing"][:, step.foot, :2] - step.end[:2]
        assert np.abs(misses).mean() < 0.02


@pytest.mark.parametrize(("pattern", "ahead"), [("alternating", 0.35), ("step-to", 0.0)])
def test_the_trailing_foot_is_expected_to_do_as_it_did(pattern, ahead):
    stepped = stepped_walk(replace(EVEN, pattern=pattern), 8)
    step, verdicts = stepped.steps[7], Controller().run(stepped.walk)
    foot = verdicts["feet"][stepped.walk.t.searchsorted(step.lifts - 0.1), step.foot]
    assert foot["landing"][0] - step.other[0] == pytest.approx(ahead, abs=0.03)


def test_a_closing_step_does_not_excuse_the_box_that_a_passing_one_would_meet():
    wearer = Wearer(8, {7: 2}, pattern="step-to")
    wearer.put(0.15, width=0.1, y=wearer.steps[7].end[1], step=7)
    assert wearer.until_trigger(7).level == Level.CAUTION
    assert Level.TRIP not in levels(wearer.until(wearer.steps[7].lands))


@each_feed
def test_the_next_step_goes_the_way_that_a_wearer_has_turned(ankles):
    def level(degrees_aside):
        wearer = Wearer(20, {0: 1}, ankles=ankles, pattern="turning", rocking=0.02)
        number = next(n for n in range(8, 20) if wearer.steps[n].plan()["length"] > 0.2)
        x, y, heading = (wearer.steps[number].start + wearer.steps[number].other) / 2
        assert abs(heading) > 1
        way = heading - np.sign(heading) * np.radians(degrees_aside)
        wearer.boxes.append(Box(x + 0.5 * np.cos(way), y + 0.5 * np.sin(way), 0.1, 0.3, 0.1, way))
        return wearer.until_trigger(number).level

    assert level(0) == Level.CAUTION and level(70) < Level.CAUTION


def test_a_travelling_pelvis_is_not_standing():
    wearer = Wearer()
    assert Reason.STANDING in wearer.until_trigger(before=2).reasons
    start = wearer.t
    drift = lambda s: s | {"pelvis": s["pelvis"] + [0.5 * (wearer.t - start), 0, 0]}  # noqa: E731
    verdict = wearer.until(start + 0.8, change=drift)[-1]
    assert verdict.level == Level.UNKNOWN and Reason.STANDING not in verdict.reasons


def test_slow_steps_on_a_treadmill():
    stepped = stepped_walk(replace(EVEN, swing=1.2, pauses=(0.2, 0.2), noise=0.001), 14)
    belt = np.tile([-0.25, 0.0], (len(stepped.walk.t), 1))
    walk = replace(moved(stepped.walk, belt * stepped.walk.t[:, None]), belt_velocity=belt)
    box = Box(stepped.steps[12].end[0] + TIP, 0, 0.1, 0.8, 0.1)
    trial = Trial(Subject(walk, "", True, None), walk, [Obstacle("box", box)], 0, "box", stepped)
    (run,) = play(trial, [Setup()], SMALL_VIDEO)
    scored = step_score(run)
    assert scored.contact.lead > 1 and all(scored.clear[4:12]) and not scored.clear[12]


def test_someone_who_stops_after_brisk_walking_is_warned_while_standing():
    brisk = generated_walk(8, 1.0, treadmill=False)
    # Time runs ever slower and stops, as both feet are down.
    stop = Truth(brisk).shoes[0].strides[5].landing + 6
    place = np.interp(np.arange(stop + 200), [0, stop - 6, stop + 6], [0, stop - 6, stop])
    fields = {
        name: np.column_stack([np.interp(place, np.arange(len(at)), axis) for axis in at.T])
        for name, at in arrays_of(brisk, (*POINTS, *ROTATIONS, "belt_velocity")).items()
    }
    walk = replace(brisk, t=np.arange(len(place)) / 60, **fields)
    walk = noisy(walk, 0.0003)
    box = Box(walk.left_ankle[-1, 0] + TIP + 0.35, 0, 0.1, 1, 0.1)
    trial = Trial(Subject(walk, "", True, None), walk, [Obstacle("box", box)], 0)
    log = play(trial, [Setup()], SMALL_VIDEO)[0].log
    assert Level.CLEAR not in log["level"][stop:]
    assert log["level"][-1] == Level.CAUTION and log["reasons"][-1] & Reason.STANDING


def test_random_wearers_are_warned_and_otherwise_left_alone():
    jobs = suite.step_jobs(1, 1, ("box", "standing", "switched on", "empty"))
    found = step_figures([suite.step_work(job, [Setup()], SMALL_VIDEO)[0] for job in jobs])
    for name in ("clear into a box", "clear from standing", "clear when switched on"):
        assert (found[name].count, found[name].of) == (0, len(PATTERNS))
    assert found["450 ms ahead"].value == 1 and found["clear on empty floor"].value > 0.95
    assert found["false a step"].count == 0


def test_the_scorer_reads_the_level_at_the_trigger():
    trial = stepping_trial("alternating", "box", 3)
    log = np.zeros(len(trial.walk.t), LOG)
    due = max(step.lifts for step in trial.stepped.steps if step.lifts < trial.walk.t[-1]) - 0.1
    log["level"] = np.where(trial.walk.t <= due, Level.CLEAR, Level.TRIP)
    log["hazard"] = trial.obstacles[0].box.x, trial.obstacles[0].box.y
    scored = step_score(Run(trial, SMALL_VIDEO, trial.walk, log))
    assert all(scored.clear) and scored.warnings == 1
    assert scored.contact.lead == pytest.approx(scored.contact.time - due, abs=0.02)


def test_the_generator_keeps_to_its_gait():
    stepped = stepped_walk(replace(EVEN, pattern="step-to", length=0.2, swing=2.5), 6)
    lengths = [step.plan()["length"] for step in stepped.steps]
    assert lengths == pytest.approx([0.2, 0] * 3, abs=0.015)
    speed = np.hypot(*np.diff(stepped.walk.left_ankle[:, :2], axis=0).T) * 60
    assert 0.1 < speed.max() < 0.2 and (speed == 0).mean() > 0.5
    assert CameraPath(stepped.walk).pose(0)[2, 3] == pytest.approx(EVEN.pelvis_height)
