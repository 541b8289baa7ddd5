"""One frame with no pose: `tripcore.detect` and `tripcore detect`."""

import json
from dataclasses import asdict

import numpy as np
import pytest
from PIL import Image

from firmware_sim.camera import D435, SimulatedCamera
from firmware_sim.camera.recording import write_recording
from firmware_sim.scene import Box, Scene
from tests.terrain.real import label_errors, labelled_frames, on_the_floor
from tests.terrain.scenes import SMALL, endless_ramp, pose_at, render
from tripcore import InputError
from tripcore.terrain.detection import detect

BOX = Box(1.2, 0.3, 0.1, 0.2, 0.08)


def test_real_frames(data):
    for name, frame in labelled_frames(data).items():
        scene = detect(frame.depth, frame.camera)
        assert scene.camera_height == pytest.approx(frame.pose[2, 3], abs=0.02), name
        assert max(label_errors(frame, scene), default=0) < 0.08, name
        assert on_the_floor(frame, scene) == [], name


@pytest.mark.parametrize("roll", [0, -12])
@pytest.mark.parametrize(
    ("z", "tilt"), [(0.4, 0), (0.8, 10), (1, 25), (1, 40), (1.5, 55), (1.3, 70)]
)
def test_the_pose_comes_from_the_floor(z, tilt, roll):
    pose = pose_at(z=z, tilt=tilt, roll=roll)
    scene = detect(render(Box(3, 0, 1, 20, 3), pose=pose), D435)
    assert scene.camera_to_floor == pytest.approx(pose, abs=0.003)
    assert (scene.tilt_degrees, abs(scene.roll_degrees)) == pytest.approx((tilt, -roll), abs=0.2)


@pytest.mark.parametrize("camera", [D435, SMALL])
@pytest.mark.parametrize(
    ("box", "x"),
    [
        (BOX, 1.16),
        (Box(1, 0, 0.02, 1, 0.02), 1),
        (Box(1, 0, 0.1, 0.9, 0.013), 1),
        (Box(1.8, -0.5, 0.03, 0.03, 0.3), 1.79),
        (Box(1, 0, 0.4, 0.4, -0.1), 1.1),
        (Box(1.2, 0, 0.6, 1, 0.3), 0.97),
        (Box(1.4, 0, 1.4, 2.2, 0.12), 1.02),
        (Box(1.5, 0, 1, 9, 0.6), 1.0),
    ],
)
def test_one_thing_is_one_obstacle(box, x, camera):
    scene = detect(render(box, camera=camera), camera)
    (found,) = scene.obstacles
    assert scene.camera_height == pytest.approx(1, abs=0.003)
    assert (found.x, found.y) == pytest.approx((x, box.y), abs=0.06)
    assert found.height == pytest.approx(box.height, abs=0.004)


@pytest.mark.parametrize("length", [0.1, 0.4])
def test_a_box_against_a_wall_is_not_lost_in_it(length):
    depth = render(Box(1.5 - length / 2, 0.2, length, 0.3, 0.1), Box(2, 0, 1, 9, 2))
    box, wall = detect(depth, D435).obstacles
    assert (box.x, box.y, box.height) == pytest.approx((1.5 - 0.8 * length, 0.2, 0.1), abs=0.04)
    assert wall.x == pytest.approx(1.5, abs=0.01)


def test_a_ramp_and_noise_are_no_obstacles_and_thresholds_follow_the_noise():
    assert detect(render(*endless_ramp(1, 1 / 12)), D435).obstacles == []
    scenes = [
        detect(SimulatedCamera(D435, 1, True, scale).render(Scene(), 0, pose_at()), D435)
        for scale in (0.5, 2)
    ]
    assert [scene.obstacles for scene in scenes] == [[], []]
    assert scenes[1].floor_noise > 3 * scenes[0].floor_noise


def test_no_floor_and_a_covered_camera_are_named():
    with pytest.raises(InputError, match="no floor"):
        detect(render(Box(0.8, 0, 1, 20, 3)), D435)
    with pytest.raises(InputError, match="covered"):
        detect(np.zeros((480, 848), np.uint16), D435)


@pytest.fixture
def png(tmp_path):
    Image.fromarray(render(BOX, camera=SMALL)).save(tmp_path / "frame.png")
    return tmp_path / "frame.png"


def test_the_command_gives_a_table_and_a_picture_and_keeps_its_input(cli, png):
    picture, before = png.with_name("picture.png"), png.read_bytes()
    result = cli("detect", png, "--fx", 212.5, "--out", picture)
    assert "Camera: 1.00" in result.stdout and "0.08" in result.stdout
    assert Image.open(picture).width > 1000
    assert "is kept" in cli("detect", png, "--fx", 212.5, "--out", png).stderr
    assert png.read_bytes() == before


def test_intrinsics_come_from_a_set_file_or_a_recording(cli, png):
    own = {"file": png.name, "fx": SMALL.fx}
    png.with_name("set.json").write_text(json.dumps(asdict(SMALL) | {"fx": 9, "frames": [own]}))
    recording, images = png.with_name("walk.db3"), [render(camera=SMALL), render(BOX, camera=SMALL)]
    write_recording(
        recording, SMALL, [(k + 1, 1 + k / 30, image) for k, image in enumerate(images)]
    )
    for arguments in ([png], [recording, "--frame", 1]):
        (found,) = json.loads(cli("detect", *arguments, "--json").stdout)["obstacles"]
        assert (found["y"], found["height"]) == pytest.approx((0.3, 0.08), abs=0.02)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("frame.png", np.zeros((240, 424), np.uint8), "8-bit"),
        ("frame.png", np.zeros((240, 424, 3), np.uint8), "colour"),
        ("frame.png", b"\x89PNG\r\n", "not a readable PNG"),
        ("set.json", b"[1]", "not a JSON object"),
        ("set.json", b"{}", "no intrinsics"),
        ("set.json", json.dumps(asdict(D435)).encode(), "intrinsics are for 848 x 480"),
    ],
    ids=range(6),
)
def test_bad_files_get_one_line(cli, png, name, content, cause):
    if isinstance(content, bytes):
        png.with_name(name).write_bytes(content)
    else:
        Image.fromarray(content).save(png)
    result = cli("detect", png)
    assert result.returncode and cause in result.stderr and result.stderr.count("\n") == 1
