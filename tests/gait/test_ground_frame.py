from dataclasses import replace

import numpy as np
import pytest

from bridge.labfiles import read_walk
from firmware_sim.walks import generated_walk
from firmware_sim.walks.frames import moved
from tests.gait import walks
from tests.gait.forecasts import overground
from tripcore import InputError, Reason
from tripcore.gait.bodies import bodies_of
from tripcore.gait.ground_frame import GroundFrame
from tripcore.gait.playback import to_ground


def follow(walk, given=None):
    return to_ground(GroundFrame(given), bodies_of(walk))


@pytest.mark.parametrize(("speed", "rate"), [(0.4, 60), (0.8, 50), (1.2, 240), (1.7, 100)])
def test_the_belt_is_found_within_the_first_stance(speed, rate):
    walk = generated_walk(10, speed, rate=rate)
    _, velocity, _ = follow(walk)
    np.testing.assert_allclose(velocity[walk.t > 0.7] - [-speed, 0], 0, atol=0.03 * speed)
    assert velocity[walk.t > 3, 0].mean() == pytest.approx(-speed, rel=0.01)


def test_a_belt_in_any_direction_with_noise_and_lost_samples():
    walk = overground()
    belt = np.array([0.6, -0.5])
    _, velocity, _ = follow(
        walks.lossy(walks.noisy(moved(walk, walk.t[:, None] * belt), 0.002), 0.1)
    )
    np.testing.assert_allclose(velocity[200:] - belt, 0, atol=0.025)


def test_a_change_of_speed_is_followed():
    walk = overground()
    speed = np.interp(walk.t, [8, 9], [0.6, 1.1])
    _, velocity, _ = follow(moved(walk, np.outer(np.cumsum(speed) / 60, [-1, 0])))
    np.testing.assert_allclose(velocity[walk.t > 10.5, 0], -1.1, atol=0.04)


def test_a_given_speed_is_used_and_a_wrong_one_is_contradicted():
    walk = generated_walk(6, 0.8)
    ground, _, reasons = follow(walk, (-0.8, 0))
    np.testing.assert_allclose(ground["pelvis"][:, 0], walk.pelvis[:, 0] + 0.8 * walk.t)
    assert not reasons.any()
    for wrong in [(0, 0), (0.8, 0), (-1.0, 0), (0, -0.8)]:
        assert (follow(walk, wrong)[2][60:] == Reason.BELT_MISMATCH).all()
    with pytest.raises(InputError, match="belt"):
        GroundFrame((np.nan, 0))


def test_recorded_walks(data):
    for path in sorted((data / "walks").glob("*.npz")):
        walk = walks.part(read_walk(path), 0, 55)
        _, velocity, _ = follow(replace(walk, belt_velocity=None))
        if not walk.belt_velocity.any():
            assert not velocity.any(), walk.name
        elif "gaitalytics" not in walk.name:  # whose recorded speed is itself a rough estimate
            assert velocity[240:, 0].mean() == pytest.approx(
                walk.belt_velocity[240:, 0].mean(), 0.01
            )
