"""Frames that are no use: each has its reason, leaves the map alone, and is recovered from."""

import numpy as np
import pytest

import tripcore
from firmware_sim.camera import D435, SimulatedCamera
from firmware_sim.scene import Box, Scene
from firmware_sim.walks import generated_walk
from tests.terrain.scenes import mapped, pose_at, render
from tripcore import InputError, Intrinsics, Level, Reason
from tripcore.terrain.paper import PaperMap
from tripcore.terrain.terrain_map import TerrainMap

SHAPE = (D435.height, D435.width)
USELESS = {
    "no data": (np.zeros(SHAPE, np.uint16), Reason.CAMERA_COVERED),
    "a hand": (np.full(SHAPE, 190, np.uint16), Reason.CAMERA_COVERED),
    "a wall": (render(Box(0.8, 0, 1, 20, 3)), Reason.NO_FLOOR),
    "one depth": (np.full(SHAPE, 1500, np.uint16), Reason.NO_FLOOR),
    "saturated": (np.full(SHAPE, 65535, np.uint16), Reason.NO_FLOOR),
    "static": (np.random.default_rng(0).integers(0, 4000, SHAPE, np.uint16), Reason.NO_FLOOR),
}


@pytest.mark.parametrize("kind", [TerrainMap, PaperMap])
@pytest.mark.parametrize("name", USELESS)
def test_a_useless_frame_changes_nothing(name, kind):
    terrain = mapped(Box(1, 0, 0.2, 0.2, 0.1), kind=kind)
    before = terrain.state
    assert terrain.add(USELESS[name][0], D435, pose_at()) == USELESS[name][1]
    assert (terrain.state == before).all()
    assert terrain.add(render(), D435, pose_at()) == 0


def test_only_a_noisy_frame_that_repeats_is_frozen():
    terrain, exact = TerrainMap(), render(Box(1, 0, 0.2, 0.2, 0.1))
    assert not any(terrain.add(exact, D435, pose_at()) for _ in range(30))
    noisy = SimulatedCamera(D435).render(Scene(), 0, pose_at())
    faults = [terrain.add(noisy, D435, pose_at()) for _ in range(12)]
    assert faults == [0] * 8 + [Reason.CAMERA_FROZEN] * 4


@pytest.mark.parametrize("name", ["no data", "a wall", "frozen"])
def test_the_controller_is_unknown_meanwhile_and_recovers(name):
    walk, sensor = generated_walk(9), SimulatedCamera(D435)
    controller = tripcore.Controller(belt_speed=0.8)
    bad, reason = USELESS.get(name, (sensor.render(Scene(), 0, pose_at()), Reason.CAMERA_FROZEN))
    pose, verdicts = pose_at(*walk.pelvis[0, :2]), []
    for i, t in enumerate(walk.t):
        verdicts.append(controller.tick(t, walk.left_ankle[i], walk.right_ankle[i]))
        if i % 2:
            depth = bad if 4 < t < 5 else sensor.render(Scene(), t, pose)
            controller.add_depth(t, depth, D435, pose)
    assert {v.level for v in verdicts[200:240] + verdicts[360:]} == {Level.CLEAR}
    assert all(v.level == Level.UNKNOWN and v.reasons & reason for v in verdicts[262:300])


@pytest.mark.parametrize(
    ("depth", "cause"),
    [
        (np.zeros(SHAPE, np.uint8), "16-bit"),
        (np.zeros((*SHAPE, 3), np.uint16), "colour"),
        (np.zeros((240, 424), np.uint16), "intrinsics are for 848 x 480"),
    ],
)
def test_wrong_images_are_named(depth, cause):
    with pytest.raises(InputError, match=cause):
        TerrainMap().add(depth, D435, pose_at())


@pytest.mark.parametrize("rectangle", [(0, 0, 1), (1, 0, 0, 1), (0, 0, 1, np.nan), "belt"])
def test_a_wrong_belt_is_named(rectangle):
    with pytest.raises(InputError, match="belt_rectangle"):
        TerrainMap(rectangle)


@pytest.mark.parametrize("kind", [TerrainMap, PaperMap])
def test_odd_cameras_and_poses_leave_the_columns_consistent(kind):
    random, terrain, merged = np.random.default_rng(1), kind(), 0
    for _ in range(60):
        width, height = (int(random.choice([16, 17, 333, most])) for most in (1280, 800))
        fx, fy = width * 10 ** random.uniform(-1, 0.5), height * 10 ** random.uniform(-1, 0.5)
        camera = Intrinsics(width, height, fx, fy, width / 2, height / 2)
        angles = random.uniform((-180, -20, -180), (180, 100, 180))
        pose = pose_at(*random.normal(0, 10.0 ** random.integers(9), 2), 1, *angles)
        depth = render(Box(*pose[:2, 3] + 0.5, 0.3, 0.3, 0.2), pose=pose, camera=camera)
        depth[random.random(depth.shape) < 0.02] = random.integers(65536)
        merged += not terrain.add(
            depth, camera, pose, pose[:3, 3] + random.normal(0, 0.2, (2, 3)) - (0, 0, 0.8)
        )
        sign = np.array([0, 0, 0, 1, -1])[terrain.state]
        assert (np.sign(terrain.top_mm) == sign).all()
    assert merged > 15
