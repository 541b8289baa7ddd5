"""What is said of a faulty walk, and that nothing is said of a sound one."""

from dataclasses import replace

import numpy as np
import pytest

from bridge.labfiles import read_file
from bridge.labfiles.motion import belt_velocity
from firmware_sim.walks import generated_walk
from tests.labfiles.checks import assert_same
from tests.labfiles.writers import csv_lines, markers_of, trc_lines, write_c3d, write_lines
from tripcore import Walk
from tripcore.series import part_of
from tripcore_cli.walk_faults import motion_faults
from tripcore_cli.walk_options import load_reading

PROFILES = {"smooth": lambda phase: (1 - np.cos(np.pi * phase)) / 2, "abrupt": lambda phase: phase}


def wearers_walk(profile, step=0.3, swing=1.5, rate=60):
    """Single steps between pauses, from encoders: a foot at rest repeats exactly."""
    starts = np.cumsum(swing + np.array([0.5, 0, 3, 0.2, 5, 1, 20, 0.5]))
    t = np.arange(0, starts[-1] + swing + 2, 1 / rate)
    ankles = np.zeros((2, len(t), 3)) + np.array([[[0, 0.1, 0.08]], [[0, -0.1, 0.08]]])
    for number, start in enumerate(starts):
        along = PROFILES[profile](np.clip((t - start) / swing, 0, 1))
        ankles[number % 2, :, 0] += step * (2 if number else 1) * along
        ankles[number % 2, :, 2] += 0.3 * along * (1 - along)
    return Walk(t, *ankles)


@pytest.fixture
def loaded(tmp_path):
    def load(t, markers):
        return load_reading(write_lines(tmp_path / "walk.csv", csv_lines(t, markers)), ["up=z"])

    return load


def ankles_of(walk):
    return markers_of(walk, ("LANK", "RANK"))


def share_of(reading, words):
    (share,) = (fault.share for fault in reading.faults if words in fault.cause)
    return share


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize(("step", "swing"), [(0.15, 2.5), (0.3, 1.5), (0.4, 0.8)])
@pytest.mark.parametrize(("digits", "repeat"), [(6, 1), (3, 1), (6, 3)])
def test_a_wearers_rests_are_no_held_marker(loaded, profile, step, swing, digits, repeat):
    walk = wearers_walk(profile, step, swing)
    taken = np.arange(len(walk.t)) // repeat * repeat
    markers = {name: at[taken].round(digits) for name, at in ankles_of(walk).items()}
    reading = loaded(walk.t, markers)
    assert reading.faults == []
    np.testing.assert_allclose(reading.walk.left_ankle, markers["LANK"], atol=1e-9)


def test_a_marker_held_in_a_wearers_swing_is_found(loaded):
    walk = wearers_walk("smooth")
    markers = ankles_of(walk)
    markers["LANK"][161:170] = markers["LANK"][160]
    reading = loaded(walk.t, markers)
    assert share_of(reading, "holds its last value") == 9 / len(walk.t)
    assert_same(reading.walk, walk, tolerance=0.002)


def test_a_long_hold_stays_missing(loaded, walk):
    markers = markers_of(walk)
    for at in markers.values():
        at[101:140] = at[100]
    reading = loaded(walk.t, markers)
    assert np.flatnonzero(np.isnan(reading.walk.left_ankle[:, 0])).tolist() == [*range(101, 140)]
    assert share_of(reading, "missing") == 39 / 240


@pytest.mark.parametrize("backwards", [False, True])
def test_a_marker_held_to_either_end(loaded, walk, backwards):
    markers = ankles_of(walk)
    fastest = 100 + int(np.argmax(np.diff(walk.left_ankle[100:180, 0])))
    markers["LANK"][fastest:] = markers["LANK"][fastest]
    order = slice(None, None, -1 if backwards else 1)
    reading = loaded(walk.t, {name: at[order] for name, at in markers.items()})
    missing = np.isnan(reading.walk.left_ankle[order, 0])
    assert np.flatnonzero(missing).tolist() == [*range(fastest + 1, 240)]


def test_an_ankle_that_sticks_on_a_running_belt_is_named(loaded, walk):
    markers = ankles_of(walk)
    planted = 100 + int(np.argmin(walk.left_ankle[100:170, 2]))
    markers["LANK"][planted:] = markers["LANK"][planted]
    assert share_of(loaded(walk.t, markers), "repeats one sample") > 0.2


def test_gaps_skips_and_jumps_have_their_shares(loaded, walk, capsys):
    markers = markers_of(walk)
    markers["LTOE"][20:26] = markers["RANK"][60:90] = np.nan
    markers["LANK"][200] += 1
    kept = np.r_[0:150, 160:240]
    reading = loaded(walk.t[kept], {name: at[kept] for name, at in markers.items()})
    assert share_of(reading, "bridged: left toe") == 6 / 230
    assert share_of(reading, "missing: right ankle") == 30 / 230
    assert share_of(reading, "skips samples") == pytest.approx(10 / 239, abs=1e-4)
    assert share_of(reading, "as no feet can") == pytest.approx(1 / 230, abs=0.01)
    assert "walk.csv: positions are missing: right ankle (13% of" in capsys.readouterr().err


@pytest.mark.parametrize("noise", [0, 0.001])
def test_swapped_feet_are_found_however_slow_the_walk(loaded, noise):
    walk = wearers_walk("smooth", step=0.15, swing=2.5)
    left, right = np.random.default_rng(0).normal([walk.left_ankle, walk.right_ankle], noise)
    assert loaded(walk.t, {"LANK": left, "RANK": right}).faults == []
    assert share_of(loaded(walk.t, {"LANK": right, "RANK": left}), "swapped") == 1


def test_labels_that_change_sides_midway(loaded):
    walk = generated_walk(20)
    left, right = walk.left_ankle.copy(), walk.right_ankle.copy()
    left[900:], right[900:] = walk.right_ankle[900:], walk.left_ankle[900:]
    reading = loaded(walk.t, {"LANK": left, "RANK": right})
    assert share_of(reading, "swapped") == pytest.approx(0.25, abs=0.03)


def test_real_walks_are_called_swapped_only_if_they_are(data):
    for path in (data / "walks").glob("*.npz"):
        reading = read_file(path)
        walk = reading.walk
        assert motion_faults(walk) == [], path.name
        assert not any("holds" in fault.cause for fault in reading.faults), path.name
        (fault,) = motion_faults(Walk(walk.t, walk.right_ankle, walk.left_ankle))
        assert "swapped" in fault.cause and fault.share > 0.7, path.name


@pytest.mark.parametrize("command", ["train", "sim"])
def test_commands_name_swapped_feet(cli, tmp_path, command):
    walk = generated_walk(30)
    markers = markers_of(walk, ("RANK", "LANK"))
    path = write_lines(tmp_path / "walk.csv", csv_lines(walk.t, markers))
    # A missing scene ends `sim` once it has read the walk.
    options = {"train": "--out", "sim": "--scene"}[command], tmp_path / "other.npz"
    assert "left and right are swapped" in cli(command, path, *options).stderr


def test_two_people_with_the_same_labels_are_not_mixed(walk, tmp_path):
    markers = markers_of(walk, ("LANK", "RANK"), scale=1000) | {
        "twin": 1000 * walk.left_ankle + 900
    }
    markers["LANK"][100:140] = np.nan
    lines = [line.replace("twin", "LANK") for line in trc_lines(walk.t, markers)]
    reading = read_file(write_lines(tmp_path / "walk.trc", lines))
    assert np.isnan(reading.walk.left_ankle[100:140]).all()
    assert share_of(reading, "several markers are named LANK") is None


def test_an_ankle_that_the_user_names_is_kept_however_seldom_seen(walk, tmp_path):
    markers = markers_of(walk, scale=1000)
    markers["LANK"][60:] = np.nan
    path = write_c3d(tmp_path / "walk.c3d", markers)
    assert "estimated" in read_file(path).markers["left_ankle"]
    assert share_of(read_file(path, mapping={"left_ankle": "LANK"}), "missing") == 0.75


def test_no_second_of_a_real_pass_has_a_belt_and_every_second_of_a_treadmill_has(data):
    for pattern, on_belt in (("schreiber*", False), ("wbds*", True), ("vanderzee*", True)):
        for path in (data / "walks").glob(pattern):
            walk = replace(read_file(path).walk, belt_velocity=None)
            for first in range(0, len(walk.t) - 60, 15):
                belt = belt_velocity(part_of(walk, slice(first, first + 60)))
                assert belt.any() == on_belt, (path.name, first)
