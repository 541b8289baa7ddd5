"""The simulator's walks."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from firmware_sim.walks import generated_walk, in_ground_frame, resampled, with_full_body
from tripcore import InputError, Walk
from tripcore.series import runs


def angles(rotation):
    """Yaw, pitch (down) and roll in degrees."""
    return Rotation.from_quat(rotation, scalar_first=True).as_euler("ZYX", degrees=True).T


@pytest.mark.parametrize("speed", [0.4, 0.8, 1.3, 1.8])
def test_a_generated_walk_is_lifelike(speed):
    walk = generated_walk(60, speed, treadmill=False)
    assert (walk.pelvis[-1, 0] - walk.pelvis[0, 0]) / 60 == pytest.approx(speed, rel=0.01)
    pace = np.linalg.norm(np.diff(walk.left_ankle[:, :2], axis=0), axis=1) * 60
    assert np.abs(np.diff(pace)).max() * 60 < 60  # m/s2
    strides = np.diff(walk.left_ankle[runs(pace > 0.3)[0][1:], 0])
    assert 0.01 < strides.std() / strides.mean() < 0.06
    assert np.mean(pace < 0.1) > 0.25
    tip = walk.left_ankle + Rotation.from_quat(walk.left_rotation, scalar_first=True).apply(
        [0.17, 0, -0.08]
    )
    assert tip[:, 2].min() > -0.001
    assert 0.003 < tip[1:, 2][pace > 0.9 * np.percentile(pace, 98)].min() < 0.03


def test_a_treadmill_walk_is_the_overground_one_on_a_belt():
    belt, ground = generated_walk(20, seed=1), generated_walk(30, seed=1, treadmill=False)
    assert np.abs(belt.pelvis[:, 0]).max() < 0.2
    np.testing.assert_allclose(in_ground_frame(belt).left_toe, ground.left_toe[:1200], atol=1e-9)
    estimated = in_ground_frame(replace(belt, belt_velocity=None))
    assert estimated.pelvis[-1, 0] == pytest.approx(ground.pelvis[1199, 0], rel=0.01)
    assert not np.allclose(belt.left_ankle, generated_walk(20, seed=2).left_ankle, atol=0.01)


def test_ankles_alone_get_a_body_that_faces_their_way():
    truth = generated_walk(20, treadmill=False)
    turn = Rotation.from_euler("z", 120, degrees=True)
    walk = with_full_body(
        Walk(truth.t, turn.apply(truth.left_ankle), turn.apply(truth.right_ankle))
    )
    assert np.linalg.norm(walk.left_toe - turn.apply(truth.left_toe), axis=1).mean() < 0.025
    assert np.linalg.norm(walk.pelvis - turn.apply(truth.pelvis), axis=1).mean() < 0.08
    yaw, pitch, roll = angles(walk.pelvis_rotation)
    assert np.abs(yaw - 120).max() < 8
    assert [np.abs(pitch).max(), np.abs(roll).max()] == pytest.approx([3, 3], abs=0.1)
    assert angles(walk.left_rotation)[1].max() > 35  # toes down at push-off


def test_resampling_minds_gaps_and_quaternion_signs(walk):
    ankle = walk.left_ankle.copy()
    ankle[60:90] = np.nan
    signs = np.where(np.arange(len(walk.t)) % 3, 1.0, -1.0)[:, None]
    fine = resampled(replace(walk, left_ankle=ankle, left_rotation=signs * walk.left_rotation), 120)
    np.testing.assert_allclose(fine.right_ankle[::2], walk.right_ankle, atol=1e-9)
    assert np.isnan(fine.left_ankle[120:179]).all()
    assert np.abs(np.diff(angles(fine.left_rotation)[1])).max() < 5


@pytest.mark.parametrize("arguments", [(0,), (float("nan"),), (5, 0.1), (5, float("nan"))])
def test_an_impossible_walk_is_refused(arguments):
    with pytest.raises(InputError):
        generated_walk(*arguments)
