import csv
import json

import numpy as np
import pytest

from bridge.labfiles import read_walk
from firmware_sim.walks import generated_walk
from tripcore import Controller


@pytest.fixture(scope="module")
def walk_file(tmp_path_factory):
    walk, path = generated_walk(30), tmp_path_factory.mktemp("gait") / "walk.npz"
    np.savez(path, t=walk.t, left_ankle=walk.left_ankle, right_ankle=walk.right_ankle)
    return path


def test_predict_writes_what_the_controller_says(cli, walk_file, tmp_path):
    done = cli("predict", walk_file, "--out", tmp_path / "out.csv", "--json")
    with (tmp_path / "out.csv").open() as file:
        rows = list(csv.DictReader(file))
    walk = read_walk(walk_file)
    right = Controller().run(walk)["feet"][:, 1]
    assert json.loads(done.stdout)["samples"] == len(rows) == len(walk.t)
    assert rows[0]["right_landing_x"] == "" and rows[-1]["reasons"] == "0"
    for name, values in (
        ("right_landing_x", right["landing"][:, 0]),
        ("right_heel_strike_time", walk.t + right["heel_strike_in"]),
    ):
        np.testing.assert_allclose([float(row[name] or "nan") for row in rows], values, atol=1e-6)


def test_train_then_evaluate(cli, walk_file, tmp_path):
    profile, plot = tmp_path / "me.npz", tmp_path / "errors.png"
    assert (
        json.loads(cli("train", walk_file, "--out", profile, "--json").stdout)["paper_swings"] == 20
    )
    done = cli("evaluate", walk_file, "--profile", profile, "--plot", plot, "--json")
    figures = json.loads(done.stdout)["all"]
    assert figures["paper"]["predicted_percent"] == figures["default"]["predicted_percent"] == 100
    assert figures["default"]["error_150ms_cm"] < figures["paper"]["error_150ms_cm"]
    assert plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("command", ["train", "predict"])
def test_a_recording_is_never_overwritten(cli, walk_file, command):
    before = walk_file.read_bytes()
    done = cli(command, walk_file, "--out", walk_file)
    assert done.returncode == 1 and "so it is kept" in done.stderr and done.stderr.count("\n") == 1
    assert walk_file.read_bytes() == before


def test_a_profile_is_replaced_only_when_asked(cli, walk_file, tmp_path):
    Controller().profile().save(profile := tmp_path / "someone.npz")
    theirs = profile.read_bytes()
    done = cli("train", walk_file, "--out", profile)
    assert done.returncode == 1 and "--replace" in done.stderr and profile.read_bytes() == theirs
    done = cli("train", walk_file, walk_file, "--out", profile, "--replace", "--json")
    assert json.loads(done.stdout)["walks"] == 1 and profile.read_bytes() != theirs
    assert cli("train", walk_file, "--profile", profile, "--out", profile).returncode == 0
    assert "so it is kept" in cli("train", walk_file, "--out", walk_file, "--replace").stderr


def test_predictions_are_for_their_owner_only(cli, walk_file, tmp_path):
    cli("predict", walk_file, "--out", tmp_path / "steps.csv", umask=0o022)
    assert (tmp_path / "steps.csv").stat().st_mode & 0o777 == 0o600


def test_evaluate_reports_by_activity_and_by_person(cli, tmp_path):
    for name, speed, activity in (
        ("P01_a", 0.6, "slow"),
        ("P01_b", 1.2, "fast"),
        ("P02", 1.3, "fast"),
    ):
        walk = generated_walk(8, speed, treadmill=False)
        ankles = {"left_ankle": walk.left_ankle, "right_ankle": walk.right_ankle}
        np.savez(tmp_path / name, t=walk.t, person=name[:3], activity=activity, **ankles)
    found = json.loads(cli("evaluate", *tmp_path.glob("*.npz"), "--json").stdout)
    fast, slow = (row for row in found["by_activity"] if row["method"] == "default")
    assert [(row["activity"], row["people"]) for row in (fast, slow)] == [("fast", 2), ("slow", 1)]
    assert fast["landings"] + slow["landings"] == found["all"]["default"]["landings"]
    each = {row["walk"][:5]: row for row in found["walks"] if row["method"] == "default"}
    means = [each[name]["error_300ms_cm"] for name in each if name != "P01_a"]
    assert fast["over_people_cm"] == pytest.approx(np.mean(means))
    assert {row["person"] for row in found["by_person"]} == {"P01", "P02"}


def test_evaluate_writes_each_landing_and_names_what_it_left_out(cli, walk_file, tmp_path):
    arrays, table, plot = dict(np.load(walk_file)), tmp_path / "each.csv", tmp_path / "plot.svg"
    np.savez(named := tmp_path / "=1+1.npz", **arrays, person="$\\bad{$")
    np.savez(short := tmp_path / "short.npz", **{k: v[:20] for k, v in arrays.items()})
    done = cli("evaluate", named, short, "--csv", table, "--plot", plot, "--json", umask=0o022)
    found = json.loads(done.stdout)
    assert [each["file"] for each in found["left_out"]] == [str(short)]
    same = found["same_landings"]
    assert (
        same["default"]["landings"] == same["paper"]["landings"] < found["all"]["paper"]["landings"]
    )
    with table.open() as file:
        rows = [row for row in csv.DictReader(file) if row["method"] == "default"]
    errors = [100 * float(row["error_300ms"]) for row in rows]
    assert len(rows) == found["all"]["default"]["landings"] and rows[0]["walk"] == "'=1+1"
    assert np.mean(errors) == pytest.approx(found["all"]["default"]["error_300ms_cm"], abs=0.001)
    assert np.std(errors, ddof=1) == pytest.approx(found["all"]["default"]["spread_cm"], abs=0.001)
    assert "<svg" in plot.read_text() and table.stat().st_mode & 0o777 == 0o600
    assert "so it is kept" in cli("evaluate", named, "--csv", short).stderr
