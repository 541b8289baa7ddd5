"""The inputs vouch for each other: none can die or lie and leave the level `clear`."""

from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from bridge.labfiles import read_walk
from bridge.loop.clock import SenderClock
from bridge.loop.mistakes import REASON_CURES
from bridge.wire.messages import pack_feet
from firmware_sim.camera import SimulatedCamera
from firmware_sim.evaluation import ankles_only
from firmware_sim.scenarios.breakdowns import BREAKDOWNS
from firmware_sim.scenarios.playing import SMALL_VIDEO, Setup, play
from firmware_sim.scenarios.trials import Obstacle, Subject, Trial
from firmware_sim.scene import Box, Scene
from firmware_sim.walks import generated_walk, in_ground_frame
from firmware_sim.walks.frames import moved
from tests.controller.walking import SMALL, SPEED, Stroll, box_in_the_way
from tests.gait.walks import noisy, pushed
from tests.loop import rig
from tests.stepping.wearer import Wearer, levels
from tripcore import Controller, Level, Reason
from tripcore.pose.calibration import mount

STUCK = Reason.FEED_FROZEN | Reason.FEED_STUCK
NAMED = {
    **dict.fromkeys(BREAKDOWNS, STUCK),
    **dict.fromkeys(["camera knocked", "heading off", "pelvis aside"], Reason.POSE_MISMATCH),
    **dict.fromkeys(["exact frame repeats", "two frames alternate"], Reason.CAMERA_FROZEN),
}


@cache
def subject(on_belt):
    return Subject.of(generated_walk(17, SPEED, 4, treadmill=on_belt))


def played(breakdown, on_belt, feed="full"):
    """A box is met at about 7 s. Returns the times, the log and that contact's time."""
    walk = subject(on_belt).walk
    scene, contact = box_in_the_way(walk, 7)
    trial = Trial(subject(on_belt), walk, [Obstacle("box", scene.boxes[0])], 1, breakdown=breakdown)
    return walk.t, play(trial, [Setup(feed=feed)], SMALL_VIDEO)[0].log, contact


@pytest.mark.parametrize("on_belt", [False, True], ids=["overground", "belt"])
@pytest.mark.parametrize("name", BREAKDOWNS)
def test_a_breakdown_is_named_is_no_miss_and_passes(name, on_belt):
    t, log, contact = played(BREAKDOWNS[name].during(5, 8), on_belt)
    assert (log["level"][(t > 3) & (t < 5)] == Level.CLEAR).all()
    named = (log["reasons"] & NAMED[name]) > 0
    assert 5 <= t[named][0] < 6.2  # a foot that sticks in stance need not move for a step
    assert all(
        reason in REASON_CURES for reason in Reason(int(log["reasons"][named][0])) & NAMED[name]
    )
    assert Level.CLEAR not in log["level"][(t > contact - 0.45) & (t < contact - 0.1)]
    assert log["level"][-1] == Level.CLEAR


@pytest.mark.parametrize("name", ["camera knocked", "heading off", "pelvis aside"])
@pytest.mark.parametrize("feed", ["full", "ankles"])
def test_a_pose_that_was_wrong_from_the_start(name, feed):
    t, log, contact = played(BREAKDOWNS[name].during(0), False, feed)
    assert Level.CLEAR not in log["level"][(t > contact - 1) & (t < contact)]
    assert log["reasons"][t < contact - 1][-1] & Reason.POSE_MISMATCH


def test_a_camera_on_the_hip_is_believed_where_its_calibration_says():
    video = SimpleNamespace(**vars(SMALL_VIDEO), mount=mount(forward=0.1, left=-0.22))
    trial = Trial(subject(False), subject(False).walk, [], 1)
    log = play(trial, [Setup(feed="ankles")], video)[0].log
    assert not (log["reasons"] & Reason.POSE_MISMATCH).any() and log["level"][-1] == Level.CLEAR


def test_an_exact_image_of_bare_floor_cannot_travel():
    wearer = Wearer(rocking=0, tilt=0)
    bare = SimulatedCamera(SMALL, noisy=False).render(Scene([]), 0, wearer.path.pose(0))
    wearer.camera.render = lambda *_: bare
    assert Reason.CAMERA_FROZEN in wearer.until_trigger(3).reasons


def test_encoders_at_rest_are_standing_while_the_trunk_tilts():
    wearer = Wearer(9, {}, pauses=(2, 2), tilt=0.15)
    wearer.until_trigger(4)
    assert levels(wearer.until(wearer.steps[-1].lands)) == {Level.CLEAR}


def test_a_tilt_that_the_feed_lacks_is_not_standing():
    wearer = Wearer()
    assert wearer.until_trigger(before=3).level == Level.CLEAR
    turned = np.eye(4)
    turned[1:3, 1:3] = [[np.cos(0.05), -np.sin(0.05)], [np.sin(0.05), np.cos(0.05)]]
    wearer.true_pose = lambda t: wearer.path.pose(t) @ turned
    verdict = wearer.until(wearer.t + 0.5)[-1]
    assert verdict.level == Level.UNKNOWN and Reason.FEED_STUCK in verdict.reasons


@pytest.mark.parametrize(("box", "stuck"), [({}, True), ({"height": 1.7, "width": 0.4}, False)])
def test_travel_with_no_sway_shows_by_what_comes_nearer_unless_it_may_be_a_person(box, stuck):
    wearer = Wearer()
    wearer.put(1.0, **box)
    assert wearer.until_trigger(before=3).level == Level.CLEAR
    start = wearer.t

    def gliding(t):
        pose = wearer.path.pose(t)
        pose[0, 3] += 0.2 * (t - start)
        return pose

    wearer.true_pose = gliding
    assert (Reason.FEED_STUCK in wearer.until(start + 0.9)[-1].reasons) == stuck


@pytest.mark.parametrize("belt_speed", [None, 0])
def test_the_assumed_lane_ends_where_a_travelling_feed_leaves_the_belt(belt_speed):
    walk = generated_walk(6, SPEED, treadmill=False)
    controller = Controller(belt_speed, belt_rectangle=(-1, -0.5, 2.5, 0.5))
    stroll = Stroll(controller, walk, Scene([Box(2.7, 0, 0.2, 2, 0.6)]))
    verdicts = stroll.walk_until(6)
    toes = np.maximum(walk.left_toe[:, 0], walk.right_toe[:, 0])
    assert Level.CLEAR in levels(verdicts)
    assert levels(verdicts[np.argmax(toes > 2.0) :]) == {Level.UNKNOWN}
    assert Reason.BELT_MISMATCH in verdicts[-1].reasons


def test_walking_off_the_end_of_a_running_belt():
    walk = generated_walk(8, SPEED, treadmill=False)
    belt = np.tile([-0.5, 0.0], (len(walk.t), 1))
    walk = replace(moved(walk, belt * walk.t[:, None]), belt_velocity=belt)
    verdicts = Stroll(Controller(belt_rectangle=(-1, -0.5, 2, 0.5)), walk).walk_until(8)
    over = np.argmax(np.maximum(walk.left_toe[:, 0], walk.right_toe[:, 0]) > 2.1)
    assert Level.CLEAR in levels(verdicts)
    assert levels(verdicts[over - 12 : over]) == {Level.UNKNOWN}


@pytest.mark.parametrize("make", [rig.Rig, rig.SplitRig])
@pytest.mark.parametrize(("later", "own_port"), [(1000, True), (1000, False), (0.005, True)])
def test_a_second_sender(make, later, own_port):
    with ExitStack() as closer:
        lab = make(closer)
        wearer, script = rig.Wearer(lab, generated_walk(12)), closer.enter_context(rig.udp())
        assert wearer.walk(3)[-1].level == Level.CLEAR
        inlet = getattr(lab, "xsens_side", lab.loop).inlet
        for number in range(180, 240):
            standing = pack_feet(number, number / 60 + later, [0, 0.1, 0.08], [0, -0.1, 0.08])
            rig.send_all(script if own_port else lab.socket, inlet, [standing])
            verdict = lab.tick(*wearer.next_datagrams())
            assert number < 186 or verdict.level == Level.UNKNOWN
        loop = getattr(lab, "xsens_side", lab.loop)
        assert loop.reasons_seen & Reason.SECOND_SENDER and Reason.SECOND_SENDER in REASON_CURES
        assert wearer.walk(5)[-1].level == Level.CLEAR


def test_a_sender_with_a_new_port_for_each_sample_is_one_sender():
    with ExitStack() as closer:
        lab = rig.Rig(closer)
        wearer = rig.Wearer(lab, generated_walk(4))
        for _ in range(200):
            rig.send_all(closer.enter_context(rig.udp()), lab.loop.inlet, wearer.next_datagrams())
            verdict = lab.tick()
        assert not lab.loop.reasons_seen & Reason.SECOND_SENDER and verdict.valid


def reasons_in(walk):
    return Reason(int(np.bitwise_or.reduce(Controller().run(walk)["assessment"]["reasons"][60:])))


def test_stepping_high_along_y_is_not_another_axis():
    walk = ankles_only(generated_walk(12, treadmill=False))
    for number in range(1, 6):
        walk, _ = pushed(walk, "left", number, height=0.4)
    left, right = (at[:, [1, 0, 2]] * [-1, 1, 1] for at in (walk.left_ankle, walk.right_ankle))
    assert Reason.FEED_AXES not in reasons_in(replace(walk, left_ankle=left, right_ankle=right))


def test_feet_that_a_suit_crosses_by_7_cm_still_walk_forward(data):
    """By 6 cm on average, give or take 1.3."""
    walk = in_ground_frame(ankles_only(read_walk(data / "walks/wbds_01_T01.npz")))
    apart = np.mean(walk.left_ankle - walk.right_ankle, axis=0)[1]
    reasons = reasons_in(replace(walk, left_ankle=walk.left_ankle - [0, apart + 0.06, 0]))
    assert not reasons & (Reason.FEET_SWAPPED | Reason.GAIT_UNPREDICTABLE)


def test_a_belt_is_found_under_a_centimetre_of_noise():
    verdicts = Controller().run(noisy(ankles_only(generated_walk(12)), 0.01))[120:]
    assert not (verdicts["assessment"]["reasons"] & (Reason.GAIT_UNPREDICTABLE - 1)).any()
    assert verdicts["belt_velocity"][-1] == pytest.approx([-0.8, 0], abs=0.06)


@pytest.mark.parametrize("backlog", [0.2, 1.0])
def test_a_backlog_at_the_start_is_not_an_unpaced_model(backlog):
    clock = SenderClock()
    for stamp in np.arange(180) / 60:
        clock(stamp, max(stamp, backlog + stamp * 1e-3))
    assert clock.last_fault == 0
