"""What one exact frame must give."""

import numpy as np
import pytest

from firmware_sim.camera import D435
from firmware_sim.camera.wearer import Wearer
from firmware_sim.scene import Box
from tests.terrain.scenes import SMALL, endless_ramp, hazards, mapped, patch, pose_at, render
from tripcore import Intrinsics
from tripcore.terrain.terrain_map import (
    ASSUMED_STATE,
    FLOOR_STATE,
    RAISED_STATE,
    SUNKEN_STATE,
    UNSEEN_STATE,
    TerrainMap,
)

LARGE = Intrinsics(1280, 720, 640.0, 640.0, 640.0, 360.0, 0.00025)
ODD = Intrinsics(161, 119, 101.0, 97.0, 77.0, 61.0)
STANDING = [(0, 0.1, 0.08), (0, -0.1, 0.08)]


@pytest.mark.parametrize("camera", [D435, SMALL, LARGE, ODD])
def test_empty_floor_is_seen_without_gaps(camera):
    terrain = mapped(camera=camera)
    assert (patch(terrain, "state", 0.44, 2.9, -0.6, 0.6) == FLOOR_STATE).all()
    assert (patch(terrain, "state", -1, 0.34, -1, 1) == UNSEEN_STATE).all()
    assert not len(hazards(terrain))


@pytest.mark.parametrize("seed", range(12))
def test_a_box_is_true_to_a_cell_anywhere_and_at_any_yaw(seed):
    random = np.random.default_rng(seed)
    yaw, origin = random.uniform(-np.pi, np.pi), random.uniform(-500, 500, 2)
    turn = np.array([[np.cos(yaw), -np.sin(yaw)], [np.sin(yaw), np.cos(yaw)]])
    centre = origin + turn @ (random.uniform(0.7, 1.3), random.uniform(-0.4, 0.4))
    height, roll = random.uniform(0.013, 0.3), random.choice([0, 8, 90, 180])
    pose = pose_at(*origin, yaw=np.degrees(yaw), roll=roll)
    terrain = mapped(Box(*centre, 0.2, 0.3, height, yaw), pose=pose)
    corners = np.abs((hazards(terrain) - centre) @ turn).max(axis=0)
    assert corners == pytest.approx((0.1, 0.15), abs=0.025)
    assert terrain.top_mm.max() == pytest.approx(1000 * height, abs=2)
    assert terrain.occupancy.max() == 2 ** (terrain.top_mm.max() // 20 + 1) - 1


@pytest.mark.parametrize("camera", [D435, SMALL])
@pytest.mark.parametrize("x", np.arange(0.6, 1.7, 0.113))
def test_a_cable_is_found_along_its_length(camera, x):
    terrain = mapped(Box(x, 0, 0.02, 1, 0.02), camera=camera)
    raised = patch(terrain, "state", x - 0.04, x + 0.04, -0.4, 0.4) == RAISED_STATE
    assert raised.any(axis=0).all()


def test_a_shadow_and_missing_data_stay_unseen():
    depth, terrain = render(Box(1, 0, 0.2, 0.4, 0.25)), TerrainMap()
    depth[380:440, 380:470] = 0
    terrain.add(depth, D435, pose_at())
    assert (patch(terrain, "state", 1.14, 1.42, -0.16, 0.16) == UNSEEN_STATE).all()
    assert (patch(terrain, "state", 0.5, 0.58, -0.06, 0.06) == UNSEEN_STATE).all()


@pytest.mark.parametrize("ankles", [None, STANDING])
@pytest.mark.parametrize("floor_z", [0, -0.93, 0.11])
@pytest.mark.parametrize("edge", [0.55, 0.8, 1.3])
@pytest.mark.parametrize("height", [0.02, 0.05, 0.15, 0.4, -0.03, -0.17])
def test_a_level_that_fills_the_view_is_not_the_floor(height, edge, floor_z, ankles):
    if height > 0.2:
        edge += 0.1
    terrain, depth = TerrainMap(), render(Box(edge + 5, 0, 10, 20, height))
    ankles = ankles and np.add(ankles, (0, 0, floor_z))
    assert terrain.add(depth, D435, pose_at(z=1 + floor_z, tilt=41.5, roll=1), ankles) == 0
    assert (patch(terrain, "state", 0.42, edge - 0.04, -0.4, 0.4) == FLOOR_STATE).all()
    tops = patch(terrain, "top_mm", edge + 0.04, edge + 0.5, -0.4, 0.4)
    assert np.median(tops[tops != 0]) == pytest.approx(1000 * height, abs=4)
    assert not (patch(terrain, "state", edge + 0.04, edge + 0.7, -0.4, 0.4) == FLOOR_STATE).any()


def test_a_wall():
    terrain = mapped(Box(1.1, 0, 1, 20, 2.5))
    assert np.abs(hazards(terrain)[:, 0] - 0.6).max() < 0.025
    assert patch(terrain, "top_mm", 0.56, 0.64, -0.4, 0.4).max(axis=0).min() > 550


@pytest.mark.parametrize("depth", [0.02, 0.05, 0.3, 0.9])
def test_a_hole_is_sunken_from_its_near_edge(depth):
    terrain = mapped(Box(1, 0, 0.3, 0.4, -depth))
    assert (patch(terrain, "state", 0.88, 1.12, -0.14, 0.14) == SUNKEN_STATE).all()
    assert np.abs(hazards(terrain) - (1, 0)).max(axis=0) == pytest.approx((0.15, 0.2), abs=0.025)


@pytest.mark.parametrize("yaw", [0, 25])
@pytest.mark.parametrize("start", [0.5, 0.75, 1.0, 1.6])
@pytest.mark.parametrize("slope", [1 / 12, 1 / 20, 1 / 50, -1 / 12])
def test_a_gentle_ramp_is_floor(slope, start, yaw):
    terrain, pose = TerrainMap(), pose_at(yaw=yaw)
    assert terrain.add(render(*endless_ramp(start, slope), pose=pose), D435, pose, STANDING) == 0
    ahead, aside = (hazards(terrain) @ pose_at(yaw=yaw, tilt=0)[:2, [2, 0]]).T
    assert not ((ahead < 2.2) & (np.abs(aside) < 0.7)).any()


def test_the_floor_corrects_height_pitch_and_roll():
    terrain = TerrainMap()
    terrain.add(render(), D435, pose_at(z=1.06, tilt=49, roll=-5))
    assert terrain.camera_to_floor[2] == pytest.approx(pose_at()[2], abs=0.001)
    assert not len(hazards(terrain))


@pytest.mark.parametrize("late", [0, 0.1])
def test_legs_are_masked_by_their_ankles_alone(late):
    ankles, toes = [(0.42, 0.1, 0.1), (-0.3, -0.1, 0.1)], [(0.58, 0.13, 0.1), (-0.2, -0.1, 0.03)]
    depth = render(Box(1.2, 0, 0.1, 0.3, 0.05), wearer=Wearer((0, 0, 0.95), 0, ankles, toes))
    unmasked, terrain = TerrainMap(), TerrainMap()
    unmasked.add(depth, D435, pose_at())
    terrain.add(depth, D435, pose_at(), np.subtract(ankles, (late, 0, 0)))
    assert hazards(unmasked)[:, 0].min() < 0.6
    assert hazards(terrain)[:, 0].min() == pytest.approx(1.15, abs=0.025)


@pytest.mark.parametrize("yaw", [0, 180])
def test_only_the_belt_is_mapped_and_more_of_it_is_coming(yaw):
    way = np.cos(np.radians(yaw))
    room = [Box(way * 6, 0, 10, 20, -0.18), *(Box(0, y, 2, 10, -0.18) for y in (-5.4, 5.4))]
    rails = [Box(0, y, 2, 0.1, 0.04) for y in (-0.35, 0.35)]
    motor, box = Box(way * 0.95, 0, 0.1, 0.8, 0.1), Box(way * 0.7, 0.1, 0.08, 0.1, 0.03)
    pose, terrain = pose_at(yaw=yaw), TerrainMap(belt_rectangle=(-0.9, -0.3, 0.9, 0.3))
    depth = render(*room, *rails, motor, box, pose=pose)
    assert terrain.add(depth, D435, pose_at(10.02, yaw=yaw + 1), travel=(10, 0)) == 0
    assert np.abs(hazards(terrain) - (10 + box.x, 0.1)).max() < 0.09
    coming = sorted((10 + way * 0.9, 10 + way * 2.8))
    assert (patch(terrain, "state", *coming, -0.28, 0.28) == ASSUMED_STATE).all()
    assert (patch(terrain, "state", *coming, 0.34, 1) == UNSEEN_STATE).all()
