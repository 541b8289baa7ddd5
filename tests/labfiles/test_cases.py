"""Small files with the oddities of real ones, and their right values."""

import json
from itertools import groupby

import ezc3d
import numpy as np
import pytest
from typer.testing import CliRunner

from bridge.labfiles import read_file, read_walk
from bridge.labfiles.motion import belt_velocity
from tests.labfiles.checks import assert_refused, recording_of
from tripcore import InputError
from tripcore_cli.main import build_app

LEFT, RIGHT = [2.379, -1.115, 0.101], [2.443, -1.343, 0.097]  # m, the reference walk's mean ankles


@pytest.fixture
def cases(data):
    return data.parent / "cases"


def run(*arguments):
    arguments = list(map(str, arguments))
    return CliRunner().invoke(build_app(arguments), arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("name", "mapping"),
    [
        ("reference.trc", {}),
        ("c3d_header_counts_channels.c3d", {}),
        ("c3d_label_twice.c3d", {}),
        ("c3d_label_twice_first_empty.c3d", {}),
        ("c3d_empty_unprefixed_twins.c3d", {}),
        ("c3d_parameter_twice.c3d", {}),
        ("c3d_end_field_2x1.c3d", {}),
        ("c3d_theia_rotations.c3d", {}),
        ("c3d_bts_davis_names.c3d", {}),
        ("c3d_pig_bone_origins.c3d", {}),
        ("trc_thousands_spaces.trc", {}),
        ("trc_stale_numframes.trc", {}),
        ("trc_names_row_spaces_only.trc", {}),
        ("motive_rigid_bodies.csv", {}),
        ("captury_unnamed_last_columns.csv", {"rate": 60}),
        ("captury_unnamed_last_columns.csv", {"rate": 60, "left_ankle": "LAnklePositions"}),
        ("visual3d_ascii.txt", {"rate": 60}),
    ],
)
def test_the_reference_walk(cases, name, mapping):
    reading = read_file(cases / name, mapping=mapping)
    walk = reading.walk
    np.testing.assert_allclose(walk.t, np.arange(240) / 60, atol=1e-6)
    assert walk.left_ankle.mean(axis=0) == pytest.approx(LEFT, abs=0.002)
    assert walk.right_ankle.mean(axis=0) == pytest.approx(RIGHT, abs=0.002)
    assert belt_velocity(walk)[0] == pytest.approx([-0.48, 0], abs=0.01)
    assert (walk.pelvis is None) == name.startswith("motive")
    assert ["240 of the 900" in f.cause for f in reading.faults] == [True] * ("stale" in name)


@pytest.mark.parametrize(
    "name", ["header_counts_channels", "parameter_twice", "end_field_2x1", "theia_rotations"]
)
def test_ezc3d_agrees(cases, name):
    theirs = ezc3d.c3d(str(path := cases / f"c3d_{name}.c3d"))["data"]
    ankle = theirs["rotations"][:3, 3, 0] if "theia" in name else theirs["points"][:3, 0]
    np.testing.assert_allclose(read_walk(path).left_ankle, ankle.T / 1000, atol=1e-9)


def test_davis_toes(cases):
    markers = read_file(cases / "c3d_bts_davis_names.c3d").markers
    assert (markers["left_toe"], markers["right_toe"]) == ("l met", "r met")


def test_ankles_of_the_static_trial_give_way_to_the_shoe(cases):
    reading = read_file(cases / "c3d_ankles_static_only.c3d")
    assert reading.markers["left_ankle"] == "estimated from the heel and the toe"
    error = reading.walk.left_ankle - read_walk(cases / "reference.trc").left_ankle
    assert np.linalg.norm(error, axis=1).max() < 0.07


def test_a_held_marker_is_bridged_and_named(cases):
    path = cases / "trc_gap_holds_last_value.trc"
    assert np.linalg.norm(read_walk(path).left_ankle[152] - [2.380, -1.117, 0.121]) < 0.015
    shown = json.loads(run("inspect", path, "--json").stdout)
    assert shown["points"]["left_ankle"]["bridged_percent"] == 3.8
    assert "holds its last value" in shown["faults"][0]["cause"]


def test_a_blank_gap_between_spaces_is_refused(cases):
    assert_refused(cases / "trc_spaces_with_blank_gap.trc", "line 107 is short")


def test_one_second_overground_has_no_belt(cases):
    assert not belt_velocity(read_walk(cases / "trc_short_overground.trc")).any()


@pytest.mark.parametrize("command", ["inspect", "evaluate", "predict"])
def test_swapped_feet_are_named(cases, tmp_path, command):
    out = ["--out", tmp_path / "steps.csv"] * (command == "predict")
    said = run(command, cases / "trc_mirrored.trc", *out).stderr
    assert "left and right are swapped" in said
    assert float(said.split("(")[-1].split("%")[0]) > 70
    assert not run(command, cases / "reference.trc", *out).stderr


@pytest.mark.parametrize(
    ("name", "count", "rate"),
    [
        ("c3d_header_counts_channels.c3d", 2, 240),
        ("plates_used_as_byte.c3d", 2, 240),
        ("plates_tail_of_zeros.c3d", 2, 240),
        ("vicon_4_plates_combined.csv", 4, 200),
        ("kistler_corner_sensors.csv", 1, 200),
        ("kistler_bioware.txt", 1, 200),
        ("insole_heel_fore_total.csv", 10, 100),
    ],
)
def test_steps(cases, name, count, rate):
    recording = recording_of(cases / name)
    assert (recording.rate_hz, recording.faults) == (rate, "")
    assert [len(step) / rate for step in recording.steps] == pytest.approx([0.69] * count, abs=0.01)
    assert [step.max() for step in recording.steps] == pytest.approx([676] * count, abs=2)


def test_standing_is_no_steps(cases):
    with pytest.raises(InputError, match=r"no usable steps.*standing"):
        recording_of(cases / "plates_standing.c3d")


def test_a_repeated_packet_is_dropped(cases, tmp_path):
    left, right = (cases / f"mtw_repeated_packet_{side}.txt" for side in ("left", "right"))
    lines = left.read_text().splitlines()
    once = [next(same) for _, same in groupby(lines, lambda line: line.split("\t")[0])]
    assert len(once) == len(lines) - 1
    (clean := tmp_path / "clean.txt").write_text("\n".join(once))
    walks = []
    for export in (left, clean):
        out = tmp_path / f"{export.stem}.npz"
        assert "6.0 s, tracked for" in run("mtw", export, right, "--out", out).output
        walks.append(np.load(out)["left_ankle"])
    assert np.isfinite(walks[0][:, 0]).mean() >= 0.56
    np.testing.assert_array_equal(*walks)


def test_depth_in_another_unit(cases):
    arguments = "detect", cases / "depth_quarter_mm.png", "--fx", 212
    with pytest.raises(InputError, match=r"no floor.*--depth-scale"):
        run(*arguments)
    scene = json.loads(run(*arguments, "--depth-scale", 0.00025, "--json").stdout)
    (obstacle,) = scene["obstacles"]
    found = scene["camera_height"], obstacle["x"], obstacle["height"]
    assert found == pytest.approx((0.97, 1.14, 0.10), abs=0.02)
