from dataclasses import replace

import numpy as np
import pytest

from tests.pose.procedure import Lab, apart, following
from tripcore import InputError
from tripcore.pose.calibrating import calibrate
from tripcore.pose.calibration import Calibration, MarkerCalibration, mount
from tripcore.stored import save_versioned

WALK = following()


@pytest.fixture(scope="module")
def marked():
    lab = Lab(1)
    return lab, lab.observe(WALK, markers=True)


def without_pelvis(seen):
    return replace(seen, walk=replace(seen.walk, pelvis=None, pelvis_rotation=None))


@pytest.mark.parametrize("seed", range(3))
def test_finds_the_mount_and_the_delay_on_the_pelvis(seed):
    lab = Lab(seed)
    outcome = calibrate(lab.observe(WALK))
    degrees, metres = apart(outcome.calibration.camera_to_pelvis, lab.mount)
    assert degrees < 1 and metres < 0.015
    assert outcome.calibration.delay == pytest.approx(lab.delay, abs=0.004)
    assert 0.5 < outcome.pelvis.residual_degrees < 2.5  # the suit's own error


@pytest.mark.parametrize("pelvis", [True, False])
def test_ties_the_markers_to_the_feed(marked, pelvis):
    lab, seen = marked
    calibration = calibrate(seen if pelvis else without_pelvis(seen)).calibration
    degrees, metres = lab.error_through(calibration.markers)
    assert degrees < 1 and metres < 0.02
    assert calibration.markers.delay == pytest.approx(lab.marker_delay, abs=0.003)
    assert calibration.delay == pytest.approx(lab.delay, abs=0.01)
    assert calibration.markers.feed_in_room == (not pelvis)


def test_wrong_floors_hidden_markers_and_a_raised_feed_do_not_mislead_it(marked):
    lab, seen = marked
    floors, markers, up = seen.floors.copy(), seen.markers.copy(), np.array([0, 0, 0.3])
    floors[::25] = [0, 0, -1, 2.0]  # a wall
    markers[500:600, 1] = np.nan
    markers[1500:1530, 0] += 0.05
    names = ("left_ankle", "right_ankle", "pelvis")
    raised = replace(seen.walk, **{name: getattr(seen.walk, name) + up for name in names})
    calibration = calibrate(replace(seen, floors=floors, markers=markers, walk=raised)).calibration
    degrees, metres = apart(calibration.camera_to_pelvis, lab.mount)
    assert degrees < 1 and metres < 0.015
    tie = calibration.markers.optical_to_feed @ lab.feed_to_optical
    assert tie[:3, 3] == pytest.approx(up, abs=0.02)


@pytest.mark.parametrize(
    ("motion", "words"),
    [
        ({"bow": 0, "lean": 0}, "hardly tilted"),
        ({"lean": 2}, "lean sideways too"),
        ({"bow": 2}, "bow too"),
        ({"period": 12}, "briskly"),
        ({"stage": 0.7}, "frames show the floor"),
    ],
)
def test_refuses_motion_that_cannot_determine_the_mount(motion, words):
    with pytest.raises(InputError, match=words):
        calibrate(Lab().observe(following(**motion)))


@pytest.mark.parametrize(
    ("motion", "words"), [({"turn": 0}, "hardly turned"), ({"travel": 0}, "one spot")]
)
def test_refuses_steps_that_cannot_determine_the_tie(motion, words):
    with pytest.raises(InputError, match=words):
        calibrate(Lab().observe(following(stage=8, **motion), pelvis=False, markers=True))


def test_refuses_a_camera_that_is_not_on_the_pelvis():
    seen = Lab().observe(WALK)
    with pytest.raises(InputError, match="does not move with the pelvis"):
        calibrate(replace(seen, floors=seen.floors[::-1]))


def test_refuses_a_feed_that_cannot_locate_the_camera():
    with pytest.raises(InputError, match="nothing locates the camera"):
        calibrate(Lab().observe(following(stage=2), pelvis=False))


def test_refuses_bad_markers(marked):
    seen = without_pelvis(marked[1])
    first, second, _ = seen.markers.swapaxes(0, 1)
    for third, words in (
        (first * np.nan, "marker 3 was hidden"),
        ((first + second) / 2, "in a line"),
        (first[::-1], "against each other"),
    ):
        with pytest.raises(InputError, match=words):
            calibrate(replace(seen, markers=np.stack([first, second, third], axis=1)))


def test_a_calibration_survives_its_file(tmp_path):
    markers = MarkerCalibration(mount(), mount(up=2), np.array([0.1, 0.12, 0.15]), 0.01, False)
    for calibration in (Calibration(), Calibration(mount(left=0.1), 0.04, markers)):
        calibration.save(tmp_path / "camera.npz")
        loaded = Calibration.load(tmp_path / "camera.npz")
        np.testing.assert_equal(loaded.to_arrays(), calibration.to_arrays())


@pytest.mark.parametrize(
    ("version", "change", "words"),
    [
        (2, {}, "upgrade"),
        (1, {"delay": 40}, "in seconds"),
        (1, {"delay": "soon"}, "not made of numbers"),
        (1, {"camera_to_pelvis": 2 * mount()}, "no scaling"),
        (1, {"camera_to_pelvis": np.eye(3)}, "4 x 4"),
        (1, {"markers_delay": 0}, "damaged"),
    ],
)
def test_a_bad_file_is_named(tmp_path, version, change, words):
    path = tmp_path / "camera.npz"
    save_versioned(path, "camera calibration", version, Calibration().to_arrays() | change)
    with pytest.raises(InputError, match=words):
        Calibration.load(path)


def test_a_camera_with_no_delay():
    lab = Lab()
    lab.delay = 0
    calibration = calibrate(lab.observe(WALK)).calibration
    assert apart(calibration.camera_to_pelvis, lab.mount)[1] < 0.015
