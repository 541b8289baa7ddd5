from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from firmware_sim.camera import CameraPath, PoseError, SimulatedCamera
from firmware_sim.ndi import MARKERS_ON_CAMERA, markers_at
from firmware_sim.scene import Scene
from firmware_sim.walks import generated_walk, in_ground_frame
from tests.pose.procedure import Lab, apart, following, pose
from tripcore import Controller, Intrinsics, Level, Reason
from tripcore.pose.calibrating import calibrate
from tripcore.pose.calibration import Calibration, MarkerCalibration, mount
from tripcore.pose.triad import measure_triads

ROOM = generated_walk(12)
GROUND = in_ground_frame(ROOM)
IN_ROOM = CameraPath(ROOM)
SMALL = Intrinsics(212, 120, 106.0, 106.0, 106.0, 60.0)
OPTICAL_TO_FEED = pose(Rotation.from_rotvec([1, -2, 0.5]), [2, 1, -3])
LATENCY = 0.04  # s by which a frame is older than the newest sample


def with_markers(feed_in_room=True):
    (triad,), (sides,) = measure_triads(MARKERS_ON_CAMERA[None])
    markers = MarkerCalibration(np.linalg.inv(triad), OPTICAL_TO_FEED, sides, 0, feed_in_room)
    return Calibration(markers=markers)


def true_markers(t):
    return markers_at(np.linalg.inv(OPTICAL_TO_FEED) @ IN_ROOM.pose(t))


def tick(controller, walk, i):
    parts = {"pelvis": walk.pelvis, "pelvis_rotation": walk.pelvis_rotation}
    parts = {name: rows[i] for name, rows in parts.items() if rows is not None}
    return controller.tick(walk.t[i], walk.left_ankle[i], walk.right_ankle[i], **parts)


def fed(walk, samples, belt_speed=0.0, calibration=None):
    controller = Controller(belt_speed=belt_speed, calibration=calibration)
    for i in samples:
        controller.add_markers(walk.t[i], true_markers(walk.t[i]))
        tick(controller, walk, i)
    return controller


@pytest.mark.parametrize("calibration", [None, with_markers()], ids=["pelvis", "markers"])
def test_the_pose_is_that_of_the_frame_s_time_with_the_belt_s_travel(calibration):
    locator, path = fed(ROOM, range(601), 0.8, calibration).locator, CameraPath(GROUND)
    for t in np.linspace(9, 10.02, 30):  # past a turn of the history, and past the newest sample
        degrees, metres = apart(locator.pose_at(t), path.pose(t))
        assert degrees < 0.1 and metres < 0.001


def test_the_calibration_s_mount_and_delay_are_applied_to_quaternions_of_either_sign():
    flipped = replace(
        GROUND, pelvis_rotation=(GROUND.pelvis_rotation.T * (-1) ** np.arange(len(GROUND.t))).T
    )
    on_pelvis = mount(0.1, 0.05, 0.3, 55)
    locator = fed(flipped, range(61), calibration=Calibration(on_pelvis, 0.07)).locator
    assert locator.pose_at(0.91) == pytest.approx(
        CameraPath(GROUND, on_pelvis).pose(0.84), abs=1e-4
    )


def test_there_is_no_pose_far_from_any_sample():
    locator = fed(GROUND, [*range(30, 60), *range(63, 80), *range(95, 121)]).locator
    known = [locator.pose_at(t) is not Reason.NO_POSE for t in (0.4, 1.02, 1.45, 2.04, 2.06)]
    assert known == [False, True, False, True, False]


@pytest.mark.parametrize("missing", ["pelvis", "pelvis_rotation"])
def test_there_is_no_pose_without_the_whole_pelvis(missing):
    assert fed(replace(GROUND, **{missing: None}), range(30)).locator.pose_at(0.4) is Reason.NO_POSE


def test_markers_whose_clock_steps_back_keep_their_earlier_history():
    controller = fed(ROOM, range(601), 0.8, with_markers())
    controller.add_markers(9.96, true_markers(9.96))
    assert apart(controller.locator.pose_at(9.9), CameraPath(GROUND).pose(9.9))[1] < 0.001


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda markers: markers * [[1], [np.nan], [1]], Reason.MARKER_HIDDEN),
        (lambda markers: np.add(markers, [[0], [0], [0.05]]), Reason.MARKER_HIDDEN),
        (lambda markers: markers[[1, 0, 2]], Reason.MARKER_HIDDEN),
        (lambda markers: None, Reason.NO_POSE),
    ],
    ids=["hidden", "a reflection", "swapped", "silent"],
)
def test_a_lost_marker_is_never_clear_and_the_controller_recovers(spoil, reason):
    controller = Controller(belt_speed=0.8, calibration=with_markers())
    camera, path, verdicts = SimulatedCamera(SMALL, noisy=False), CameraPath(GROUND), []
    for i, t in enumerate(ROOM.t[:480]):
        markers = spoil(true_markers(t)) if 5 <= t < 6 else true_markers(t)
        if markers is not None:
            controller.add_markers(t, markers)
        if i % 2:
            controller.add_depth(
                t - LATENCY, camera.render(Scene(), 0, path.pose(t - LATENCY)), SMALL
            )
        verdicts.append(tick(controller, ROOM, i))
    assert all(v.level == Level.UNKNOWN and reason in v.reasons for v in verdicts[309:360])
    assert not any(reason in v.reasons for v in verdicts[10:300] + verdicts[368:])


def test_a_feed_that_travels_and_drifts_is_tied_to_the_markers_by_its_pelvis():
    drift = pose(Rotation.from_euler("z", 0.6), [3, -2, 0])
    turn = Rotation.from_matrix(drift[:3, :3])
    told = PoseError(0, metres=0).reported(GROUND)
    rotations = turn * Rotation.from_quat(told.pelvis_rotation, scalar_first=True)
    moved = {
        n: turn.apply(getattr(told, n)) + drift[:3, 3]
        for n in ("left_ankle", "right_ankle", "pelvis")
    }
    feed = replace(told, pelvis_rotation=rotations.as_quat(scalar_first=True), **moved)
    locator = fed(feed, range(601), calibration=with_markers(feed_in_room=False)).locator
    found, true = locator.pose_at(9.95), drift @ CameraPath(GROUND).pose(9.95)
    degrees, metres = apart(found, true)
    assert degrees < 3 and metres < 0.01
    assert found[2, :3] == pytest.approx(true[2, :3], abs=1e-3)  # the tilt is the markers' own
    feet_only = fed(replace(feed, pelvis=None), range(30), calibration=with_markers(False))
    assert feet_only.locator.pose_at(0.4) is Reason.NO_POSE


def test_what_calibrate_finds_puts_the_camera_where_it_is():
    lab = Lab(3)
    calibration = calibrate(lab.observe(following(), pelvis=False, markers=True)).calibration
    controller, path = Controller(calibration=calibration), CameraPath(ROOM, lab.mount)
    for t, markers in zip(ROOM.t[:60], lab.markers(path, ROOM.t[:60]), strict=True):
        controller.add_markers(t, markers)
    degrees, metres = apart(controller.locator.pose_at(0.7), path.pose(0.7 - lab.delay))
    assert degrees < 0.7 and metres < 0.02


@pytest.mark.parametrize(("walk", "belt_speed"), [(ROOM, 0.8), (GROUND, 0)])
def test_a_moving_belt_s_travel_is_not_guessed_once_the_feed_stops(walk, belt_speed):
    controller = fed(walk, range(60), belt_speed, with_markers())
    controller.add_markers(1.5, true_markers(1.5))
    assert (controller.locator.pose_at(1.5) is Reason.NO_POSE) == bool(belt_speed)
