"""Rooms with more than one level: tables, stairs, deep drops and floors that mirror."""

import numpy as np
import pytest

from firmware_sim.camera import D435, SimulatedCamera
from firmware_sim.rooms import Stairs, Table
from firmware_sim.scene import Box, Scene
from tests.terrain.scenes import SMALL, carried, carry, patch, pose_at, render
from tests.terrain.sequences import merged
from tripcore import Reason, detect
from tripcore.terrain.terrain_map import (
    FLOOR_STATE,
    RAISED_STATE,
    SUNKEN_STATE,
    UNSEEN_STATE,
    TerrainMap,
)

STANDING = [(0, 0.1, 0.08), (0, -0.1, 0.08)]


@pytest.mark.parametrize("name", ["aims_d435", "tum_cabinet"])
def test_real_rooms_have_no_false_hazard(data, name):
    for frame in merged(data / "depth_sequences" / name):
        assert not frame.fault and abs(frame.floor_error) < 0.03
        assert not len(frame.false) and frame.found > 300


@pytest.mark.parametrize("height", [0.5, 0.7, 0.75])
def test_an_aisle_between_counters_is_floor(height):
    scene = Scene([Box(3, y, 8, 1, height) for y in (-0.9, 0.9)])
    for x, terrain in carry(scene, 2, camera=SMALL):
        assert terrain.camera_to_floor[2, 3] == pytest.approx(1, abs=0.01)
        assert (patch(terrain, "state", x, x + 2, -0.3, 0.3) < RAISED_STATE).all()
    assert (patch(terrain, "state", 1, 3, -0.3, 0.3) == FLOOR_STATE).all()


@pytest.mark.parametrize("seed", range(8))
def test_detect_takes_no_table_for_the_floor(seed):
    random = np.random.default_rng(seed)
    x, y, yaw, z = random.uniform((0.1, -0.6, -0.5, 1.2), (0.5, 0.6, 0.5, 1.6))
    table = Table(x=x, y=y, yaw=yaw, width=1.4)
    depth = SimulatedCamera(D435, seed).render(Scene(table.boxes()), 0, pose_at(z=z, tilt=35))
    assert detect(depth, D435).camera_height == pytest.approx(z, abs=0.04)


def test_detect_says_when_a_table_may_be_a_platform():
    desk = render(Box(0.4, 0, 1, 9, 0.75), pose=pose_at(z=1.4))
    assert detect(desk, D435).floor_in_doubt
    assert not detect(render(Box(1.4, 0, 1, 9, 0.75), pose=pose_at(z=1.4)), D435).floor_in_doubt


@pytest.mark.parametrize("edge", [0.5, 0.9])
@pytest.mark.parametrize(("rise", "count"), [(-0.17, 1), (-0.17, 4), (-0.6, 1), (-1.2, 1)])
def test_detect_takes_no_foot_of_a_descent_for_the_floor(rise, count, edge):
    stairs = Stairs(x=edge, rise=rise, count=count, width=9, landing=9)
    scene = detect(render(*stairs.boxes()), D435)
    assert scene.camera_height == pytest.approx(1, abs=0.005)
    assert scene.obstacles[0].height < 0


@pytest.mark.parametrize("height", [0.75, 0.3, -0.3])
def test_a_frame_that_joins_nothing_leaves_the_map(height):
    terrain = TerrainMap()
    terrain.add(render(Box(1, 0, 0.2, 0.2, 0.1)), D435, pose_at(), STANDING)
    before, behind = terrain.state, pose_at(yaw=180)
    depth = render(Box(-5.05, 0, 10, 20, height), pose=behind)
    assert terrain.add(depth, D435, behind, STANDING) == Reason.NO_FLOOR
    assert (terrain.state == before).all()
    assert terrain.add(render(pose=behind), D435, behind, STANDING) == 0


@pytest.mark.parametrize("rise", [0.16, -0.16])
def test_levels_keep_their_heights_as_the_wearer_takes_them(rise):
    stairs = Stairs(x=1.5, rise=rise, run=0.3, count=5, width=3)
    terrain = carried(Scene(stairs.boxes()), 1.99, ground=lambda x: stairs.height(x - 1.5))
    for tread, level in enumerate(range(-2, 2)):
        tops = patch(terrain, "top_mm", 1.4 + 0.3 * tread, 1.46 + 0.3 * tread, -0.3, 0.3)
        assert np.median(tops) == pytest.approx(1000 * rise * level, abs=8)


def test_treads_do_not_drift_while_the_floor_is_out_of_view():
    scene, sensor = Scene(Stairs(x=0.6, rise=0.16, count=6).boxes()), SimulatedCamera(SMALL)
    terrain = TerrainMap()
    for x in [*np.arange(-0.5, 0.4, 0.03), *[0.4] * 600]:
        pose = pose_at(x)
        assert not terrain.add(sensor.render(scene, 0, pose), SMALL, pose, STANDING)
    assert terrain.camera_to_floor[2, 3] == pytest.approx(1, abs=0.008)


def test_a_deep_drop_is_unseen_at_first_and_sunken_on_the_approach():
    for x, terrain in carry(Scene([Box(7, 0, 10, 9, -1.2)]), 1.2, camera=SMALL):
        beyond = patch(terrain, "state", 2.06, 2.3, -0.3, 0.3)
        assert np.isin(beyond, UNSEEN_STATE if x < 0.6 else (UNSEEN_STATE, SUNKEN_STATE)).all()
    assert np.mean(beyond == SUNKEN_STATE) > 0.95
    assert np.median(patch(terrain, "top_mm", 2.06, 2.3, -0.3, 0.3)) == pytest.approx(-1200, 0.05)


def test_the_images_of_lamps_are_no_drops():
    lamps = [Box(x, 0, length, 0.3, 0.02, base=2.6) for x, length in ((4, 0.3), (7, 1.2))]
    for x, terrain in carry(Scene(lamps=lamps), 4, camera=SMALL):
        assert not (patch(terrain, "state", x, x + 2.5, -0.5, 0.5) == SUNKEN_STATE).any()


def test_the_voxels_under_a_table_are_free_and_its_top_is_kept():
    terrain = carried(Scene(Table(x=2, top=0.6).boxes()), 1.7, camera=SMALL)
    front = patch(terrain, "occupancy", 2.02, 2.08, -0.4, 0.4)
    assert (front > 0).all() and not (front & (1 << 20) - 1).any()
    solid = carried(Scene([Box(2.4, 0, 0.8, 1.2, 0.6)]), 1.7, camera=SMALL)
    assert (patch(solid, "occupancy", 2.02, 2.08, -0.4, 0.4) & 1).all()
