"""C3D and .npz."""

import re
import warnings

import c3d
import ezc3d
import numpy as np
import pytest

from bridge.labfiles import read_walk
from bridge.labfiles.c3d_file import C3dFile
from firmware_sim.walks import generated_walk
from tests.labfiles.checks import assert_refused, assert_same
from tests.labfiles.writers import FEET, Y_UP, as_written_by, markers_of, write_c3d
from tripcore import InputError


def test_c3d_with_analog_channels(walk, tmp_path):
    analog = np.random.default_rng(0).normal(size=(5 * len(walk.t), 3))
    path = write_c3d(tmp_path / "walk.c3d", markers_of(walk, scale=1000, turn=Y_UP), analog=analog)
    assert_same(read_walk(path), walk, FEET)
    file = C3dFile(path)
    assert (file.analog_rate, file.analog_labels) == (300, ["F0", "F1", "F2"])
    assert file.numbers("ANALOG:RATE").tolist() == [300]
    np.testing.assert_allclose(file.analog([2, 0]), analog[:, [2, 0]], atol=1e-6)


@pytest.mark.parametrize("spare", [0, 5000])
def test_a_header_that_counts_analog_channels_alone(walk, tmp_path, spare):
    analog = np.random.default_rng(0).normal(size=(5 * len(walk.t), 3))
    path = write_c3d(tmp_path / "walk.c3d", markers_of(walk, scale=1000), analog=analog)
    whole = path.read_bytes()
    miscounted = whole[:4] + (3).to_bytes(2, "little") + whole[6:]
    path.write_bytes(miscounted + bytes(spare))
    assert_same(read_walk(path), walk, FEET)
    np.testing.assert_allclose(C3dFile(path).analog([1]), analog[:, [1]], atol=1e-6)
    path.write_bytes(miscounted[:-3000])
    assert_refused(path, "truncated")


@pytest.mark.parametrize("spare", [0, 50_000])
def test_parameters_that_count_what_the_frames_do_not_hold(walk, tmp_path, spare):
    path = write_c3d(tmp_path / "walk.c3d", markers_of(walk, scale=1000))
    whole = bytearray(path.read_bytes())
    for found in list(re.finditer(rb"USED..\x02\x00", whole, re.S))[:2]:  # POINT's and ANALOG's
        whole[found.end()] = 9
    path.write_bytes(whole + bytes(spare))
    assert C3dFile(path).numbers("ANALOG:USED").tolist() == [9]
    assert_same(read_walk(path), walk, FEET)


def test_c3d_of_integers(walk, tmp_path):
    markers = markers_of(walk, scale=1000)
    frames = np.pad(np.stack(list(markers.values()), axis=1), ((0, 0), (0, 0), (0, 2)))
    frames[50, 0] = [300, 300, 300, -1, 0]  # not seen, whatever the coordinates say
    writer = c3d.Writer(point_rate=60, point_scale=0.1)
    writer.set_point_labels(list(markers))
    writer.add_frames([(frame.astype(np.float32), np.zeros((0, 0))) for frame in frames])
    with (tmp_path / "walk.c3d").open("wb") as file, warnings.catch_warnings(action="ignore"):
        writer.write(file)
    assert_same(read_walk(tmp_path / "walk.c3d"), walk, FEET, tolerance=0.002)


@pytest.mark.parametrize("processor", ["DEC", "SGI"])
def test_c3d_of_other_processors(walk, tmp_path, processor):
    analog = np.random.default_rng(0).normal(size=(2 * len(walk.t), 3))
    path = write_c3d(tmp_path / "walk.c3d", markers_of(walk, scale=1000), analog=analog)
    path.write_bytes(as_written_by(processor, path.read_bytes()))
    assert_same(read_walk(path), walk, FEET)
    np.testing.assert_allclose(C3dFile(path).analog([0, 1, 2]), analog, atol=1e-6)
    if processor == "DEC":  # ezc3d reads no SGI files
        np.testing.assert_allclose(ezc3d.c3d(str(path))["data"]["analogs"][0].T, analog, atol=1e-6)


def test_real_c3d_files_as_ezc3d_reads_them(data):
    for path in (data / "files/c3d").iterdir():
        ours, theirs = C3dFile(path), ezc3d.c3d(str(path))["data"]
        points = ours.points(range(len(ours.point_labels)))
        np.testing.assert_allclose(points, theirs["points"][:3].T, atol=1e-6)
        analog = ours.analog(range(len(ours.analog_labels)))
        np.testing.assert_allclose(analog, theirs["analogs"][0].T, atol=1e-6)


def test_c3d_beyond_255_markers(walk, tmp_path):
    others = {f"M{n}": walk.pelvis for n in range(260)}
    path = write_c3d(tmp_path / "walk.c3d", others | markers_of(walk, scale=1000))
    assert_same(read_walk(path), walk, FEET)


def test_c3d_beyond_65535_frames(tmp_path):
    walk = generated_walk(1100)
    path = write_c3d(tmp_path / "walk.c3d", markers_of(walk, ("LANK", "RANK"), scale=1000))
    assert_same(read_walk(path), walk)


def test_a_c3d_cut_anywhere_is_refused(walk, tmp_path):
    whole = write_c3d(tmp_path / "walk.c3d", markers_of(walk, scale=1000)).read_bytes()
    for size in [*range(2, 2100, 37), len(whole) - 700]:
        (tmp_path / "cut.c3d").write_bytes(whole[:size])
        assert_refused(tmp_path / "cut.c3d", "truncated")


def test_a_damaged_c3d_is_read_or_refused(walk, tmp_path):
    whole = write_c3d(tmp_path / "walk.c3d", markers_of(walk, scale=1000)).read_bytes()
    random, refused = np.random.default_rng(1), 0
    for _ in range(300):
        damaged = np.frombuffer(whole, np.uint8).copy()
        damaged[[random.integers(24), *random.integers(512, 1200, 2)]] = random.integers(
            256, size=3
        )
        damaged.tofile(tmp_path / "damaged.c3d")
        try:
            read_walk(tmp_path / "damaged.c3d")
        except InputError:
            refused += 1
    assert 0 < refused < 300


def test_npz_is_kept_as_it_is(walk, tmp_path):
    backwards = {name: getattr(walk, name) * [-1, -1, 1] for name in FEET}
    t = 5 + walk.t + np.random.default_rng(0).uniform(0, 0.002, len(walk.t))
    np.savez(tmp_path / "walk.npz", t=t, belt_speed=-1.0, **backwards)
    read = read_walk(tmp_path / "walk.npz")
    np.testing.assert_array_equal(read.t, t)
    np.testing.assert_array_equal(read.left_toe, backwards["left_toe"])
    assert read.belt_velocity.tolist() == [[1, 0]] * len(t)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"t": np.arange(5.0)}, r"'t' must be numbers of shape \(240,\)"),
        ({"right_ankle": np.zeros((240, 2))}, "'right_ankle' must be numbers"),
        ({"left_ankle": np.full((240, 3), np.nan)}, "left ankle has no position"),
        ({"t": -np.arange(240.0)}, "backwards"),
        ({"notes": np.array([{}])}, "not a readable .npz"),
    ],
)
def test_a_bad_npz_is_named(walk, tmp_path, change, cause):
    arrays = {"t": walk.t, "left_ankle": walk.left_ankle, "right_ankle": walk.right_ankle}
    np.savez(tmp_path / "walk.npz", **arrays | change)
    assert_refused(tmp_path / "walk.npz", cause)


def test_files_that_are_no_walks(tmp_path):
    assert_refused(tmp_path, "folder")
    for name, cause in {"a.mvn": "as MVNX", "a.c3d": "not a C3D", "a.doc": ".c3d"}.items():
        (tmp_path / name).write_text("hello")
        assert_refused(tmp_path / name, cause)
