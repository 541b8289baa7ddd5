import json
from dataclasses import replace

import numpy as np
import pytest

from bridge.labfiles import read_walk
from firmware_sim import evaluation
from firmware_sim.walks import generated_walk, resampled
from tests.labfiles import writers
from tripcore import InputError
from tripcore.series import part_of
from tripcore_cli.commands.evaluate import command as evaluate


def save(path, walk, **more):
    path.parent.mkdir(exist_ok=True)
    np.savez(path, t=walk.t, left_ankle=walk.left_ankle, right_ankle=walk.right_ankle, **more)
    return path


@pytest.fixture
def files(tmp_path):
    """A different walk for each name; 'name:label' states a person."""

    def make(names):
        entries = (name.partition(":") for name in names.split())
        return [
            save(tmp_path / f"{name}.npz", generated_walk(6, seed=seed), person=label)
            for seed, (name, _, label) in enumerate(entries)
        ]

    return make


@pytest.fixture(autouse=True)
def fitted(monkeypatch):
    """The names of the walks behind each prior. The fit itself is slow, and tested elsewhere."""
    names = []
    monkeypatch.setattr(
        evaluation, "fit_prior", lambda walks: names.append([w.name for w in walks])
    )
    return names


@pytest.mark.parametrize(
    ("names", "options"),
    [
        ("P04_trial1 P04_trial2 P05_trial1", {}),
        ("sub-04_day1_a P4_day2_a sub-05_day1_a", {}),
        ("a:S01 b:s_1 c:S10", {}),
        ("P04_a:Skeleton_001 P04_b:Skeleton_002 P05_a:Skeleton_001", {}),
        ("lab_01_a lab_01_b lab_02_a", {"person_pattern": "^[^_]+_[^_]+"}),
        ("fast_x slow_x fast_y", {"person_pattern": "_(.)"}),
        ("x/a:S01 x/b:S02 y/c:S01", {"person": ["one=x/*", "two=c.npz"]}),
    ],
)
def test_no_prior_has_seen_the_person_that_it_scores(files, fitted, capsys, names, options):
    paths = files(names)
    evaluate(paths, folds=3, as_json=True, **options)
    assert fitted == [[paths[2].stem], [paths[0].stem, paths[1].stem]]
    people = json.loads(capsys.readouterr().out)["people"]
    assert [each["files"] for each in people] == [list(map(str, paths[:2])), [str(paths[2])]]


def test_the_grouping_is_printed(files, capsys):
    evaluate(files("P04_a P05_a"), folds=2)
    rows = capsys.readouterr().out.partition("Landing errors")[0]
    assert "by the files' names" in rows and " P05 " in rows and "P05_a.npz" in rows


@pytest.mark.parametrize(
    ("names", "options", "cause"),
    [
        ("x_fast_1 x_slow_1", {}, "unclear who walked"),
        ("a:S01 P01_b", {}, "unclear who walked"),
        ("P04_a:S01 P04_b:S02 P05_a:S03", {}, "names contradict"),
        ("P04_a P04_b", {}, "all these walks are of P04"),
        ("a b", {"person": ["one=a.npz"]}, "covers .*b.npz"),
        ("a b", {"person": ["one=*", "two=b.npz"]}, "both one and two"),
        ("a b", {"person": ["one=c.npz"]}, "matches none"),
        ("a b", {"person": ["one"]}, "NAME=FILES"),
        ("a b", {"person_pattern": "("}, "no regular expression"),
    ],
)
def test_it_does_not_guess(files, names, options, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(files(names), folds=2, **options)


def test_a_copy_is_caught_when_cut_resampled_turned_and_in_another_format(files, tmp_path):
    paths = files("P01_a P02_a")
    copy = part_of(resampled(generated_walk(6, seed=1), 83), slice(37, -50))
    turned = replace(copy, **{name: getattr(copy, name) * (-1, -1, 1) for name in writers.FEET})
    lines = writers.csv_lines(copy.t, writers.markers_of(turned, scale=1000))
    with pytest.raises(InputError, match=r"P02_a.*P03_a.*same walk"):
        evaluate([*paths, writers.write_lines(tmp_path / "P03_a.csv", lines)], folds=2)


def test_each_format_gives_its_person(tmp_path):
    import ezc3d

    walk = generated_walk(3)
    prefixed = {f"P07:{name}": at for name, at in writers.markers_of(walk).items()}
    table = writers.write_lines(tmp_path / "a.csv", writers.csv_lines(walk.t, prefixed))
    suit = writers.write_lines(tmp_path / "a.mvnx", [writers.mvnx_text(walk)])
    markers = writers.write_c3d(tmp_path / "a.c3d", writers.markers_of(walk, scale=1000))
    assert read_walk(markers).person == ""
    file = ezc3d.c3d(str(markers))
    file.add_parameter("SUBJECTS", "NAMES", ["P08"])
    file.write(str(markers))
    paths = table, suit, markers, save(tmp_path / "a.npz", walk, person=9)
    assert [read_walk(path).person for path in paths] == ["P07", "S", "P08", "9"]
