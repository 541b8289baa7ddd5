"""The ground ahead, from one frame and from a moving camera."""

import json

import numpy as np
import pytest
from PIL import Image

from firmware_sim.camera import D435, SimulatedCamera
from firmware_sim.rooms import Ramp, Stairs
from firmware_sim.scene import Box, Scene
from tests.terrain.scenes import SMALL, pose_at, render
from tests.terrain.sequences import frames_of
from tripcore import Ground, detect


def test_real_stairs(data):
    for depth, camera, frame in frames_of(data / "depth_sequences" / "zhao_stairs", "frames"):
        ground, labels = detect(depth, camera).ground, frame["stairs_model_labelled"]
        assert ground.kind == Ground.STAIRS_UP
        assert ground.rise == pytest.approx(labels["rise_m"], abs=0.015)
        assert ground.run == pytest.approx(labels["run_m"], abs=0.02)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", list(Ground)[2:], ids=lambda kind: kind.name)
def test_one_noisy_frame_names_and_measures_it(kind, seed):
    random, sign = np.random.default_rng([seed, kind]), -1 if kind % 2 else 1
    rise, run, slope, yaw = random.uniform((0.1, 0.25, 0.08, -0.2), (0.2, 0.35, 1 / 6, 0.2))
    x, count = (0.6 if kind == Ground.STAIRS_DOWN else 1), 1 if kind < Ground.STAIRS_UP else 4
    way = Stairs(x=x, yaw=yaw, rise=sign * rise, run=run, count=count, width=2)
    if kind >= Ground.RAMP_UP:
        way = Ramp(x=x, slope=sign * slope, width=2)
    found = detect(
        SimulatedCamera(D435, seed).render(Scene(way.boxes()), 0, pose_at()), D435
    ).ground
    assert found.kind == kind
    if kind >= Ground.RAMP_UP:
        expected = (x, np.nan, np.nan, sign * slope)
    else:
        expected = (x, sign * rise, *((run, sign * rise / run) if count > 1 else [np.nan] * 2))
    errors = np.abs(np.subtract(found[1:], expected))
    assert np.isnan(found[1:]).tolist() == np.isnan(expected).tolist()
    assert not (errors > (0.1 if kind >= Ground.RAMP_UP else 0.04, 0.015, 0.025, 0.07)).any()


@pytest.mark.parametrize(
    "boxes",
    [
        [],
        [Box(1, 0, 0.3, 0.3, 0.15)],
        [Box(1, 0, 0.15, 3, 0.15)],
        [Box(1, 0, 0.3, 3, -0.15)],
        [Box(1.5, 0, 1, 3, 0.45)],
        [Box(1.5, 0, 1, 3, 0.015)],
        [Box(1, 0, 0.3, 0.3, 0.15), Box(1.3, 0, 0.3, 0.3, 0.3)],
        [Box(1, 0, 0.3, 3, 0.15), Box(1.65, 0, 1, 3, 2)],
    ],
    ids=["empty", "box", "sill", "trench", "bench", "rug", "two boxes", "plinth and wall"],
)
def test_things_on_level_ground_leave_it_level(boxes):
    ground = detect(render(*boxes), D435).ground
    assert (ground.kind, ground.rise, ground.slope) == (Ground.LEVEL, 0, 0)
    assert np.isnan(ground.distance)


def test_each_tread_is_an_obstacle_at_its_own_height():
    scene = detect(render(*Stairs(x=0.8, rise=0.12, count=4).boxes()), D435)
    assert [o.height for o in scene.obstacles[:4]] == pytest.approx(
        [0.12, 0.24, 0.36, 0.48], abs=0.01
    )


def test_the_command_gives_it_in_words_and_as_data(cli, tmp_path):
    path, stairs = tmp_path / "frame.png", Stairs(x=0.8, rise=0.15, run=0.3, count=4)
    Image.fromarray(render(*stairs.boxes(), camera=SMALL)).save(path)
    words = cli("detect", path, "--fx", 212.5, "--out", tmp_path / "picture.png").stdout
    assert "stairs up in 0.8" in words and "rise 0.15 m, run 0.30 m" in words
    ground = json.loads(cli("detect", path, "--fx", 212.5, "--json").stdout)["ground"]
    assert (ground["kind"], ground["slope"]) == ("STAIRS_UP", pytest.approx(0.5, abs=0.03))
