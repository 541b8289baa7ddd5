"""The map over many frames, from a moving camera."""

import numpy as np
import pytest

from firmware_sim.camera import D435, SimulatedCamera
from firmware_sim.camera.wearer import Wearer
from firmware_sim.scene import Box, Scene
from tests.terrain.scenes import (
    SMALL,
    carried,
    carry,
    endless_ramp,
    hazards,
    patch,
    pose_at,
    render,
)
from tripcore.terrain.terrain_map import (
    ASSUMED_STATE,
    FLOOR_STATE,
    RAISED_STATE,
    SUNKEN_STATE,
    UNSEEN_STATE,
    TerrainMap,
)


@pytest.mark.parametrize("camera", [D435, SMALL])
def test_noisy_floor_is_never_an_obstacle_and_all_of_it_is_seen(camera):
    for x, terrain in carry(Scene(), 8, camera=camera):
        assert (patch(terrain, "state", x, x + 2.2, -0.5, 0.5) < RAISED_STATE).all()
    assert (patch(terrain, "state", x - 0.8, x + 2.8, -0.8, 0.8) == FLOOR_STATE).all()


@pytest.mark.parametrize("height", [0.013, 0.03, 0.2, -0.05])
def test_an_obstacle_is_found_in_noise_and_remembered_under_the_feet(height):
    terrain = carried(Scene([Box(3, 0, 0.12, 0.9, height)]), 3.2)
    tops = patch(terrain, "top_mm", 2.96, 3.02, -0.4, 0.4)
    assert np.mean(tops != 0) > 0.95
    assert np.median(tops) == pytest.approx(1000 * height, abs=3)


def test_the_window_rolls_and_nothing_comes_round_again():
    for x, terrain in carry(Scene([Box(1.5, 0, 0.2, 0.2, 0.1)]), 12, noisy=False, camera=SMALL):
        found = hazards(terrain)
        assert (np.abs(found - (1.5, 0)) < 0.14).all()
        assert len(found) or x > 2.5
    assert not len(found)


def test_a_leap_forgets_everything():
    terrain = TerrainMap()
    terrain.add(render(Box(1, 0, 0.2, 0.2, 0.1)), D435, pose_at())
    terrain.add(render(), D435, pose_at(x=-5.12 * 3 + 2))
    assert not len(hazards(terrain))


@pytest.mark.parametrize("noisy", [False, True])
@pytest.mark.parametrize("box", [(2.5, 0, 0.2, 0.4, 0.1), (7.2, 0, 10, 20, 0.1)])
def test_things_that_come_and_go_show_within_a_few_frames(noisy, box):
    scene = Scene([Box(*box, appears_at=1.19, vanishes_at=1.49)])  # x stands in for time
    for x, terrain in carry(scene, 1.8, noisy=noisy):
        state = patch(terrain, "state", 2.42, 2.58, -0.16, 0.16)
        assert not (patch(terrain, "state", x, 2.1, -0.5, 0.5) >= RAISED_STATE).any()
        if 1.25 < x < 1.49:
            assert np.mean(state == RAISED_STATE) > 0.8
        elif not 1.19 < x < 1.65:
            assert (state == FLOOR_STATE).all()


@pytest.mark.parametrize("noisy", [False, True])
@pytest.mark.parametrize("height", [0.03, 0.15, -0.15])
def test_a_platform_keeps_its_height_until_it_is_stepped_onto(height, noisy):
    scene, kind = Scene([Box(12.5, 0, 20, 20, height)]), RAISED_STATE + (height < 0)
    for x, terrain in carry(scene, 4, noisy=noisy, ground=lambda x: height * (x > 2.5)):
        if 1.5 < x < 2.38:
            assert (
                np.mean(patch(terrain, "state", 2.56, min(x + 1.3, 3.3), -0.3, 0.3) == kind) > 0.97
            )
            tops = patch(terrain, "top_mm", 2.56, min(x + 1.3, 3.3), -0.3, 0.3)
            assert np.median(tops) == pytest.approx(1000 * height, abs=8)
            assert (patch(terrain, "state", x, 2.44, -0.3, 0.3) == FLOOR_STATE).all()
        elif x > 2.8:
            assert np.mean(patch(terrain, "state", x + 0.4, x + 1.5, -0.3, 0.3) == FLOOR_STATE) == 1


@pytest.mark.parametrize("noisy", [False, True])
@pytest.mark.parametrize("slope", [1 / 12, 1 / 25, -1 / 12])
def test_walking_onto_a_ramp_finds_only_the_box_on_it(slope, noisy):
    scene = Scene([Box(6, 0, 0.2, 0.4, 0.05, base=3 * slope), *endless_ramp(3, slope)])
    for x, terrain in carry(scene, 5.4, noisy=noisy, ground=lambda x: slope * max(x - 3, 0)):
        assert (patch(terrain, "state", x, min(x + 2, 5.7), -0.4, 0.4) < RAISED_STATE).all(), x
    assert np.median(patch(terrain, "top_mm", 5.8, 6.2, -0.15, 0.15).max(axis=0)) > 40


def test_drift_in_height_and_tilt_does_not_smear_the_map():
    terrain, sensor, random = TerrainMap(), SimulatedCamera(D435), np.random.default_rng(0)
    for x in np.arange(0, 3, 0.03):
        told = pose_at(x, z=1 + 0.05 * x + random.normal(0, 0.01), tilt=40 + x, roll=-x)
        terrain.add(sensor.render(Scene([Box(3, 0, 0.2, 0.2, 0.03)]), 0, pose_at(x)), D435, told)
    near = hazards(terrain)[np.abs(hazards(terrain)[:, 1]) < 0.7]
    assert np.abs(near - (3, 0)).max(axis=0) == pytest.approx((0.1, 0.1), abs=0.03)


def test_a_box_riding_the_belt_stands_still_and_its_shadow_is_not_assumed_flat():
    terrain = TerrainMap(belt_rectangle=(-1, -0.3, 1, 0.3))
    for travel in np.arange(0, 1.2, 0.02):
        depth = render(Box(1.6 - travel, 0, 0.1, 0.2, 0.2))
        terrain.add(depth, D435, pose_at(travel), travel=(travel, 0))
    assert np.abs(hazards(terrain) - (1.6, 0)).max(axis=0) == pytest.approx((0.05, 0.1), abs=0.025)
    assert (patch(terrain, "state", 1.68, 1.72, -0.06, 0.06) == UNSEEN_STATE).all()
    assert (patch(terrain, "state", 2.2, 3.5, -0.28, 0.28) == ASSUMED_STATE).all()
    assert not (terrain.state == SUNKEN_STATE).any()


def test_floor_that_goes_dark_is_unseen_again_but_an_obstacle_is_remembered():
    terrain, depth = TerrainMap(), render(Box(1.2, 0, 0.1, 0.2, 0.05))
    terrain.add(depth, D435, pose_at())
    depth[150:330, 300:550] = 0
    for frame in range(10):
        assert (patch(terrain, "state", 0.9, 1.1, -0.2, 0.2) == (frame < 8)).all()
        terrain.add(depth, D435, pose_at())
    assert (patch(terrain, "state", 1.16, 1.22, -0.08, 0.08) == RAISED_STATE).all()


def test_feet_seen_before_the_feed_began_are_forgotten():
    ankles, toes = [(0.42, 0.1, 0.1), (-0.3, -0.1, 0.1)], [(0.58, 0.13, 0.1), (-0.2, -0.1, 0.03)]
    depth = render(Box(1.2, 0, 0.1, 0.3, 0.05), wearer=Wearer((0, 0, 0.95), 0, ankles, toes))
    terrain = TerrainMap()
    terrain.add(depth, D435, pose_at())
    terrain.add(depth, D435, pose_at(), ankles)
    assert hazards(terrain)[:, 0].min() == pytest.approx(1.15, abs=0.025)


@pytest.mark.parametrize("height", [0.04, 0.15])
def test_blurred_edges_grow_no_tail(height):
    terrain = carried(Scene([Box(3, 0, 0.12, 0.4, height)]), 2.2, camera=SMALL)
    assert patch(terrain, "top_mm", 3.1, 3.5, -0.4, 0.4).max() < 15
    assert (patch(terrain, "top_mm", 2.96, 3.02, -0.16, 0.16) > 800 * height).all()
