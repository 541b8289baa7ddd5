import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from bridge.floor.recordings import RecordingReader
from firmware_sim.floor.forces import generated_steps
from tests.test_stored import kill_while_writing
from tests.walker.floors import LAYOUT, record, route
from tripcore import Gallery, InputError
from tripcore.walker.floor.gains import StripeGains
from tripcore_cli.commands.enroll import command as enroll
from tripcore_cli.main import build_app


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    result = CliRunner().invoke(build_app(arguments), arguments, catch_exceptions=False)
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


def read(path, **options):
    return RecordingReader(LAYOUT, StripeGains(LAYOUT), **options).read(path)


def feet(person, seed=0, count=20):
    """Uncut force under the left and the right foot."""
    force = np.random.default_rng(seed).normal(0, 2, (60 * count + 100, 2))
    for number, step in enumerate(generated_steps(person, count, seed)):
        force[30 + 60 * number :, number % 2][: len(step)] += step
    return force


def save_table(path, force, header="time,Left Fz,Right Fz", tick=0.01, separator=","):
    rows = np.column_stack([np.arange(len(force)) * tick, force]) if tick else force
    np.savetxt(path, rows, "%.3f", separator, header=header, comments="")


def test_enrol_identify_evaluate_and_remove(tmp_path):
    for person, name in enumerate(("A", "B")):
        save_table(f"{name}.csv", feet(person))
    assert run("enroll", "g.npz", "A.csv", "B.csv", "--json")["people"] == {"A": 20, "B": 20}
    for person, name in ((0, "A"), (1, "B"), (50, "visitor")):
        np.savez(name, force=feet(person, seed=1), rate_hz=100)
    files = "A.npz", "B.npz", "visitor.npz"
    assert [each["name"] for each in run("identify", "g.npz", *files, "--json")] == ["A", "B", None]
    assert "stranger (nearest" in run("identify", "g.npz", "visitor.npz")
    scores = run("identify", "g.npz", *files, "--out", "matrix.png", "--json")
    assert scores["confusion"] == (4 * np.eye(3)).tolist() and scores["accuracy"] == 1
    assert (tmp_path / "matrix.png").read_bytes().startswith(b"\x89PNG")
    assert "0.0%" in run("identify", "g.npz", *files, "--evaluate", "--method", "paper")
    assert run("enroll", "g.npz", "--remove", "A", "--json")["people"] == {"B": 20}


def test_a_name_is_only_text(tmp_path):
    name = r"../[bold]$\nosuch$"
    np.savez("walk", force=feet(0), rate_hz=100, person=name)
    assert name in run("enroll", "g.npz", "walk.npz")
    run("identify", "g.npz", "walk.npz", "--out", "matrix.svg")
    assert {path.name for path in tmp_path.iterdir()} == {
        "walk.npz", "g.npz", ".g.npz.lock", "matrix.svg",
    }  # fmt: skip


def test_two_enrolments_at_once_are_both_kept(monkeypatch):
    for person, name in enumerate("AB"):
        np.savez(name, force=feet(person), rate_hz=100)
    both_have_read, save = threading.Barrier(2), Gallery.save

    def save_together_if_possible(gallery, path):
        with suppress(threading.BrokenBarrierError):
            both_have_read.wait(1)
        save(gallery, path)

    monkeypatch.setattr(Gallery, "save", save_together_if_possible)
    Path("link.npz").symlink_to("g.npz")
    with ThreadPoolExecutor() as pool:
        list(pool.map(enroll, map(Path, ("g.npz", "link.npz")), ([Path("A.npz")], [Path("B.npz")])))
    assert Gallery.load("g.npz").people == {"A": 20, "B": 20}


def test_a_removed_person_is_gone_from_behind_a_link_and_from_drafts(tmp_path):
    (store := tmp_path / "store").mkdir()
    people = {"Anna": generated_steps(0, 10), "B": generated_steps(1, 10)}
    Gallery.enroll(people).save(path := store / "g.npz")
    Path("link.npz").symlink_to(path)
    with_anna = path.read_bytes()
    kill_while_writing(path, with_anna)
    run("enroll", "link.npz", "--remove", "Anna")
    assert [each for each in store.iterdir() if each.stat().st_size] == [path]
    assert list(Gallery.load(path).people) == ["B"]

    kill_while_writing(path, with_anna)  # as she was being enrolled again
    with pytest.raises(InputError, match="nobody named"):
        run("enroll", "link.npz", "--remove", "Anna")
    assert [each for each in store.iterdir() if each.stat().st_size] == [path]


@pytest.mark.parametrize("sensor", ["force", "floor"])
def test_a_recording_counts_once(sensor):
    for name, seed in (("first", 0), ("second", 1)):
        signal = feet(0, seed) if sensor == "force" else record(route(0, 20, seed))
        np.savez(name, **{sensor: signal}, rate_hz=100, person="A")
    shutil.copy("first.npz", "copy.npz")

    def steps(*arguments):
        return run("enroll", *arguments, "--json")["people"]["A"]

    once = steps("once.npz", "first.npz")
    assert steps("g.npz", "first.npz", "first.npz", "copy.npz") == once
    assert steps("g.npz", "first.npz") == once
    assert "copy.npz is already enrolled" in run("enroll", "g.npz", "copy.npz")
    assert 1.8 * once < steps("g.npz", "first.npz", "second.npz") < 2.2 * once
    assert steps("g.npz", "--remove", "A", "first.npz") == once


def test_the_confusion_picture_replaces_only_a_plot():
    np.savez("A", force=feet(0), rate_hz=100)
    run("enroll", "g.npz", "A.npz")
    for out in map(Path, ("matrix.png", "matrix.svg", "matrix.pdf")):
        out.write_bytes(b"someone's thesis")
        with pytest.raises(InputError, match="so it is kept"):
            run("identify", "g.npz", "A.npz", "--out", str(out))
        out.unlink()
        for _ in range(2):
            run("identify", "g.npz", "A.npz", "--out", str(out))


def test_floor_recordings():
    for person, name in enumerate("AB"):
        np.savez(name, floor=record(route(person, 60, seed=0)))
    run("enroll", "g.npz", "A.npz", "B.npz")
    signal = record(route(0, 30) + route(1, 30))
    save_table("both.csv", signal, header="", tick=0)
    assert {"A", "B"} <= {each["name"] for each in run("identify", "g.npz", "both.csv", "--json")}
    with pytest.raises(InputError, match="one at a time"):
        run("enroll", "g.npz", "both.csv")
    save_table("insoles.csv", feet(0))
    for command in ("enroll", "identify"):
        with pytest.raises(InputError, match="'force' sensor"):
            run(command, "g.npz", "insoles.csv")
    signal[:, 31] = 0
    np.savez("dead", floor=signal)
    assert "stripe y2 is dead" in run("identify", "g.npz", "dead.npz")


def test_a_recording_is_never_taken_for_the_gallery(tmp_path, cli):
    np.savez("A", force=feet(0), rate_hz=100)
    before = (tmp_path / "A.npz").read_bytes()
    result = cli("enroll", "A.npz", "A.npz")
    assert (result.returncode, result.stderr) == (1, "tripcore: A.npz is not a tripcore gallery\n")
    assert (tmp_path / "A.npz").read_bytes() == before


@pytest.mark.parametrize(
    ("cause", "arrays"),
    [
        ("never rises", {"force": np.full(500, 700.0), "rate_hz": 100}),
        ("never rises", {"force": np.full(500, np.nan), "rate_hz": 100}),
        ("20 clipped", {"force": np.minimum(feet(0), 400), "rate_hz": 100}),
        ("too few usable steps: 3", {"force": feet(0, count=3), "rate_hz": 100}),
        ("is the rate right", {"force": feet(0), "rate_hz": 1000}),
        ("--rate", {"force": feet(0)}),
        ("first axis", {"force": feet(0).T, "rate_hz": 100}),
        ("one 'rate_hz'", {"force": feet(0), "rate_hz": [1, 2]}),
        ("no array", {"grf": feet(0)}),
        ("must be numbers", {"force": ["a"]}),
        ("64 stripes", {"floor": feet(0)}),
        ("floor.rate", {"floor": np.zeros((500, 64)), "rate_hz": 200}),
        ("floor.sensitivity", {"floor": np.zeros((500, 64))}),
    ],
)
def test_bad_recordings_get_a_message_and_no_gallery(tmp_path, cause, arrays):
    np.savez("A", **arrays)
    with pytest.raises(InputError, match=cause):
        run("enroll", "g.npz", "A.npz")
    assert not (tmp_path / "g.npz").exists()


@pytest.mark.parametrize(
    ("header", "tick", "separator", "change"),
    [
        ("Time (ms);LEFT;RIGHT", 10, ";", lambda force: force),
        ("time,left,right", 10, ",", lambda force: force),
        ("time_us,left,right", 10_000, ",", lambda force: force),
        ("Devices\n100\n,Plate 2\nFz,Fz\nN,N", 0, ",", lambda force: -force),
        ("time,force_l,force_r,force", 0.01, ",", lambda f: np.column_stack([f, f.sum(axis=1)])),
        ("Trial 3\nRate: 100 Hz\nFz1\tFz2", 0, "\t", lambda force: 40 - force),
        ("t,F1Z,F2Z,F1X,F2X,M1X,M2X", 0.01, ",", lambda f: np.hstack([f, 0.1 * f, 50 * f])),
    ],
)
def test_tables_as_labs_save_them(tmp_path, header, tick, separator, change):
    save_table("A.csv", change(feet(0)), header, tick, separator)
    (recording,) = read(tmp_path / "A.csv")
    assert recording.rate_hz == 100
    expected = [step.max() for step in generated_steps(0, 20)]
    np.testing.assert_allclose([step.max() for step in recording.steps], expected, atol=10)


def test_unknown_columns_must_be_named_and_a_gap_costs_one_step(tmp_path):
    force = feet(0)
    force[65, 0] = np.nan
    save_table("A.csv", np.hstack([force, force]), "time,a,b,c,d")
    with pytest.raises(InputError, match="--column"):
        read(tmp_path / "A.csv")
    (recording,) = read(tmp_path / "A.csv", columns=["A", "3"])
    assert (len(recording.steps), recording.faults) == (19, "1 holding NaN or infinity")


@pytest.mark.parametrize(
    ("file", "least", "most"),
    [
        ("c3d/gaitalytics_01_treadmill.c3d", 15, 24),
        ("c3d/wbds_01_T01.c3d", 30, 45),
        ("c3d/schreiber_2014001_C4.c3d", 1, 2),
        ("c3d/parkinson_SUB01_off.c3d", 1, 4),
        ("csv/moore_15_pre.csv", 10, 110),
    ],
)
def test_real_force_plates(data, file, least, most):
    (recording,) = read(data / "files" / file)
    assert least <= len(recording.steps) <= most
    assert all(450 < step.max() < 1300 for step in recording.steps)
