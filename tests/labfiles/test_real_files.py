import json

import numpy as np
import pytest

from bridge.labfiles import read_file, read_walk
from tests.labfiles.checks import assert_refused
from tests.labfiles.writers import FEET
from tripcore.series import interpolated

ORIGINALS = {
    "c3d/gaitalytics_01_treadmill.c3d": "gaitalytics_01_treadmill",
    "c3d/parkinson_SUB01_off.c3d": "parkinson_SUB01_off",
    "c3d/schreiber_2014001_C4.c3d": "schreiber_2014001_C4",
    "c3d/wbds_01_T01.c3d": "wbds_01_T01",
    "csv/moore_15_pre.csv": "moore_15_pre",
    "trc/camargo_levelground_fast.trc": "camargo_x_levelground-fast",
}


@pytest.mark.parametrize("original", ORIGINALS)
def test_an_original_has_the_feet_of_its_npz(data, original):
    walk = read_walk(data / "files" / original)
    with np.load(data / "walks" / f"{ORIGINALS[original]}.npz") as truth:
        for name in set(FEET) & set(truth.files):
            error = interpolated(truth["t"], walk.t, getattr(walk, name)) - truth[name]
            assert np.abs(error).max() < 0.001


def test_markers_with_no_ankle_give_one_near_the_reference(data):
    reading = read_file(data / "files/imu/gaitmap_mocap.csv", mapping={"rate": 100})
    truth = read_walk(data / "walks/gaitmap_01_2x20m.npz")
    error = interpolated(truth.t, reading.walk.t, reading.walk.left_ankle) - truth.left_ankle
    assert np.abs(error).max() < 0.02
    assert "estimated" in reading.markers["left_ankle"]


def test_the_belt_comes_from_the_file(data):
    for path in ("walks/moore_15_pre.npz", "files/csv/moore_15_pre.csv"):
        belt = read_walk(data / path).belt_velocity
        assert belt[0] == pytest.approx([0, 0], abs=0.01)
        assert np.median(belt, axis=0) == pytest.approx([-0.8, 0], abs=0.01)


def test_real_mvnx(data):
    path = data / "files/mvnx/v3_tennis.mvnx"
    first = path.read_text().split('type="normal"')[1].split("<position>")[1].split("<")[0].split()
    walk = read_walk(path)
    assert walk.right_ankle[0].tolist() == list(map(float, first[51:54]))
    assert walk.left_ankle[0].tolist() == list(map(float, first[63:66]))
    assert np.diff(walk.t) == pytest.approx(1 / 240)
    assert read_walk(data / "files/mvnx/v3_four_frames.mvnx").t * 240 == pytest.approx([0, 1, 2, 3])
    assert_refused(data / "files/mvnx/v4_upper_body.mvnx", "no feet.*UpperBody.*LeftHand")


def test_inspect(data, cli):
    shown = json.loads(cli("inspect", data / "files/c3d/wbds_01_T01.c3d", "--json").stdout)
    assert (shown["units"], shown["up"], shown["rate_hz"]) == ("mm", "+y", 150)
    assert shown["belt_speed"] == pytest.approx(0.49, abs=0.04)
    refused = cli("inspect", data / "files/c3d/wbds_01_T01.c3d", "--map", "left_ankle=LANK")
    assert refused.returncode == 1
    assert "L.Ankle" in refused.stderr
