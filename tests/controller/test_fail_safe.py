"""Each fault starts from a `clear` walk, must end `unknown` with its reason, and must pass."""

from dataclasses import replace

import numpy as np
import pytest

from bridge.labfiles import read_walk
from firmware_sim.camera import SimulatedCamera
from firmware_sim.scene import Box, Scene
from firmware_sim.walks import in_ground_frame
from tests.controller.walking import SPEED, Stroll, box_in_the_way, treadmill_walk
from tripcore import Controller, Level, Reason

FAULT_AT = 4.0  # s


@pytest.fixture
def stroll():
    stroll = Stroll(Controller(SPEED))
    assert stroll.walk_until(FAULT_AT)[-1].level == Level.CLEAR
    return stroll


def assert_unknown(verdict, reason):
    assert verdict.level == Level.UNKNOWN
    assert reason in verdict.reasons
    assert not any(verdict.left.advice + verdict.right.advice) and not verdict.stop


def assert_recovers(stroll):
    now = stroll.walk.t[stroll.row]
    assert stroll.walk_until(now + 2.6)[-1].level == Level.CLEAR  # two strides


def test_with_no_input_at_all():
    verdict = Controller().tick(0.0)
    assert_unknown(verdict, Reason.FEED_STALE)
    assert not verdict.left.predicted and np.isnan(verdict.left.landing).all()


def test_with_no_camera_there_are_predictions_but_no_level():
    verdicts = Controller().run(treadmill_walk())
    assert (verdicts["assessment"]["level"] == Level.UNKNOWN).all()
    assert (verdicts["assessment"]["reasons"] & Reason.NO_CAMERA).all()
    assert verdicts["feet"]["predicted"][200:].all()


@pytest.mark.parametrize("seconds", [0.095, 2.0])
def test_a_silent_feed(stroll, seconds):
    last = stroll.walk.t[stroll.row - 1]
    verdicts = [stroll.controller.tick(stroll.walk.t[row]) for row in stroll.until(last + seconds)]
    assert verdicts[0].level == Level.CLEAR  # one lost sample is no fault
    assert_unknown(verdicts[-1], Reason.FEED_STALE)
    assert not verdicts[-1].left.predicted
    assert_recovers(stroll)


def test_a_feed_that_holds_its_last_value(stroll):
    last, *feet = stroll.sample(stroll.row - 1)
    for row in stroll.until(last + 0.095):
        verdict = stroll.controller.tick(stroll.walk.t[row], *feet)
    assert_unknown(verdict, Reason.FEED_FROZEN)
    assert_recovers(stroll)


@pytest.mark.parametrize("foot", [0, 1])
@pytest.mark.parametrize("belt_speed", [SPEED, None])
def test_one_ankle_frozen_on_a_belt(foot, belt_speed):
    stroll = Stroll(Controller(belt_speed))
    assert stroll.walk_until(FAULT_AT)[-1].level == Level.CLEAR
    last, *held = stroll.sample(stroll.row - 1)
    for row in stroll.until(last + 2):
        t, *feet = stroll.sample(row)
        feet[foot] = held[foot]
        verdict = stroll.controller.tick(t, *feet)
        if t > last + 0.095:
            assert_unknown(verdict, Reason.FEED_FROZEN)
    verdicts = stroll.walk_until(last + 5.5)
    assert verdicts[-1].level == Level.CLEAR
    for verdict in verdicts:
        assert verdict.level == Level.UNKNOWN or abs(verdict.belt_velocity[0] + SPEED) < 0.1


def test_one_ankle_frozen_from_the_start():
    walk = treadmill_walk()
    reasons = reasons_in(walk, left_ankle=walk.left_ankle[[0] * len(walk.t)], pelvis=None)
    assert (reasons[180:] & Reason.FEED_FROZEN).all()


def test_one_ankle_frozen_in_the_air_overground():
    controller = Controller()
    for t in np.arange(0.1, 3.3, 1 / 60):
        left, right = np.round([pinned_feet(min(t, 3.2))[0], pinned_feet(t)[1]], 9)
        verdict = controller.tick(t, left, np.add(right, (1e-4 * t, 0, 0)))
        assert t > 3.2 or Reason.FEED_FROZEN not in verdict.reasons
    assert Reason.FEED_FROZEN in verdict.reasons


def pinned_feet(t):
    """A stride of 1 m a second, with each foot exactly still between its swings."""
    swung = [np.clip(phase % 1 / 0.38, 0, 1) for phase in (t, t + 0.5)]
    return [
        (phase // 1 - phase + t + (1 - np.cos(np.pi * s)) / 2, y, 0.08 + 0.4 * s * (1 - s))
        for phase, s, y in zip((t, t + 0.5), swung, (0.1, -0.1), strict=True)
    ]


@pytest.mark.parametrize(("held_from", "frozen"), [(3.06, True), (3.2, True), (3.45, False)])
def test_a_tracker_that_pins_planted_feet_is_frozen_unless_they_came_to_rest(held_from, frozen):
    controller = Controller(0)
    for t in np.arange(0.1, held_from + (0.1 if frozen else 5), 1 / 60):
        verdict = controller.tick(t, *np.round(pinned_feet(min(t, held_from)), 9))
        assert t > held_from or Reason.FEED_FROZEN not in verdict.reasons
    assert (Reason.FEED_FROZEN in verdict.reasons) == frozen
    assert (Reason.STANDING in verdict.reasons) != frozen


def test_a_clock_that_stands_still(stroll):
    last = stroll.walk.t[stroll.row - 1]
    assert_unknown(stroll.controller.tick(last, *stroll.sample(stroll.row)[1:]), Reason.FEED_CLOCK)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda left, right: (left * 1000, right * 1000), Reason.FEED_UNITS),
        (lambda left, right: (left * 100, right * 100), Reason.FEED_UNITS),
        (lambda left, right: (left * 0, right * 0), Reason.FEED_IMPLAUSIBLE),
        (lambda left, right: (left * np.nan, right), Reason.FEED_IMPLAUSIBLE),
        (lambda left, right: (left, right + np.inf), Reason.FEED_IMPLAUSIBLE),
        (lambda left, right: (left + 1e9, right + 1e9), Reason.FEED_IMPLAUSIBLE),
        (lambda left, right: (np.add(left, (0, 0.5, 0)), right), Reason.FEED_IMPLAUSIBLE),
    ],
)
def test_one_impossible_sample(stroll, spoil, reason):
    t, *feet = stroll.sample(next(stroll.until(np.inf)))
    assert_unknown(stroll.controller.tick(t, *spoil(*feet)), reason)
    assert stroll.walk_until(t + 0.5)[-1].level == Level.CLEAR  # and the map was kept


def test_a_new_origin_voids_the_map(stroll):
    stroll.camera_on = False
    for row in stroll.until(FAULT_AT + 0.3):
        t, left, right = stroll.sample(row)
        verdict = stroll.controller.tick(t, np.add(left, (0.5, 0, 0)), np.add(right, (0.5, 0, 0)))
        assert verdict.level == Level.UNKNOWN
    assert Reason.FEED_IMPLAUSIBLE not in verdict.reasons
    assert not stroll.controller.terrain.state.any()


def test_a_sender_that_starts_again_from_zero(stroll):
    stroll.row = 0
    assert stroll.walk_until(0.1)[-1].level == Level.UNKNOWN
    assert_recovers(stroll)


def test_feet_mapped_before_the_first_sample_are_forgotten_at_once():
    stroll = Stroll(Controller(SPEED))
    t, left, right = stroll.sample(0)
    own_foot = Box(left[0] + 0.1, left[1], 0.2, 0.1, 0.1)
    pose = np.eye(4)
    pose[:3] = [[0, -0.8, 0.6, left[0] - 0.6], [-1, 0, 0, left[1]], [0, -0.6, -0.8, 1]]
    depth = SimulatedCamera(stroll.intrinsics, seed=1).render(Scene([own_foot]), t, pose)
    stroll.controller.add_depth(t, np.array(depth), stroll.intrinsics, pose)
    assert stroll.controller.terrain.top_mm.max() > 50
    stroll.controller.tick(t, left, right)
    assert stroll.controller.terrain.top_mm.max() < 50


def test_a_camera_that_stops(stroll):
    stroll.camera_on = False
    assert_unknown(stroll.walk_until(FAULT_AT + 0.45)[-1], Reason.CAMERA_STALE)
    stroll.camera_on = True
    assert_recovers(stroll)


def test_a_frame_from_the_future(stroll):
    t, *frame = stroll.frame(stroll.row)
    stroll.controller.add_depth(t + 1e6, *frame)
    assert stroll.controller.tick(*stroll.sample(stroll.row)).level == Level.UNKNOWN
    stroll.row += 1
    assert_recovers(stroll)


def test_a_frame_with_no_pose(stroll):
    stroll.controller.add_depth(*stroll.frame(stroll.row)[:3])
    assert_unknown(stroll.controller.tick(*stroll.sample(stroll.row)), Reason.NO_POSE)


def test_a_wrong_belt_speed(stroll):
    stroll.controller.set_belt_speed(0)
    assert_unknown(stroll.walk_until(FAULT_AT + 2.5)[-1], Reason.BELT_MISMATCH)
    stroll.controller.set_belt_speed(None)
    assert stroll.walk_until(FAULT_AT + 7)[-1].level == Level.CLEAR


def test_a_known_hazard_outlasts_the_camera_but_not_the_feed():
    scene, contact = box_in_the_way(treadmill_walk(), 6)
    stroll = Stroll(Controller(SPEED), scene=scene)
    stroll.walk_until(contact - 0.7)
    stroll.camera_on = False
    verdict = stroll.walk_until(contact - 0.1)[-1]
    assert verdict.level >= Level.CAUTION and Reason.CAMERA_STALE in verdict.reasons
    assert verdict.hazard.height == pytest.approx(0.2, abs=0.03)
    assert verdict.hazard.x + SPEED * verdict.time == pytest.approx(scene.boxes[0].x, abs=0.15)
    assert_unknown(stroll.controller.tick(contact), Reason.FEED_STALE)


def reasons_in(walk, **changes):
    walk = replace(walk, left_toe=None, left_rotation=None, pelvis_rotation=None, **changes)
    return Controller().run(walk)["assessment"]["reasons"]


@pytest.mark.parametrize("axes", [(0, 2, 1), (1, 2, 0)])
@pytest.mark.parametrize("with_pelvis", [False, True])
def test_y_up(axes, with_pelvis):
    walk = treadmill_walk()
    reasons = reasons_in(
        walk,
        left_ankle=walk.left_ankle[:, axes],
        right_ankle=walk.right_ankle[:, axes],
        pelvis=walk.pelvis[:, axes] if with_pelvis else None,
    )
    assert (reasons[150:] & Reason.FEED_AXES).all()


def test_swapped_feet():
    walk = treadmill_walk()
    reasons = reasons_in(walk, left_ankle=walk.right_ankle, right_ankle=walk.left_ankle)
    assert (reasons[120:] & Reason.FEET_SWAPPED).all()


def test_stepping_back_after_walking_forward_is_no_swap():
    walk = in_ground_frame(treadmill_walk())
    there_and_back = np.r_[:360, 360:0:-1]
    left, right = walk.left_ankle[there_and_back], walk.right_ankle[there_and_back]
    reasons = reasons_in(walk, left_ankle=left, right_ankle=right, pelvis=None)
    assert not (reasons & Reason.FEET_SWAPPED).any()
    assert (reasons[480:] & Reason.GAIT_UNPREDICTABLE).all()


def test_no_real_walk_is_doubted(data):
    doubts = Reason.FEED_IMPLAUSIBLE | Reason.FEED_FROZEN | Reason.FEED_UNITS
    doubts |= Reason.FEED_AXES | Reason.FEET_SWAPPED
    for path in sorted((data / "walks").glob("*.npz")):
        for reasons in (reasons_in(walk := read_walk(path)), reasons_in(walk, pelvis=None)):
            assert not (reasons & doubts).any(), path.name


@pytest.mark.parametrize("name", ["wbds_19_T01", "vanderzee_p10_trial3"])
def test_rounding_to_millimetres_freezes_no_ankle(data, name):
    walk = read_walk(data / "walks" / f"{name}.npz")
    left, right = walk.left_ankle.round(3), walk.right_ankle.round(3)
    assert not (reasons_in(walk, left_ankle=left, right_ankle=right) & Reason.FEED_FROZEN).any()
