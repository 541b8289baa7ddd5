import csv
import json
import re

import numpy as np
import pytest
from scipy.io import loadmat, savemat

from tests.controller.walking import SPEED
from tests.recording.making import record_walk
from tripcore import InputError
from tripcore_cli.commands.report import command as report
from tripcore_cli.report.pictures import level_stretches


def test_the_page_and_the_exports(recorded, cli, tmp_path):
    page, table, variables = (tmp_path / f"walk.{kind}" for kind in ("html", "csv", "mat"))
    result = cli(
        "report", recorded.path, "--out", page, "--csv", table, "--mat", variables, "--json"
    )
    summary = json.loads(result.stdout)
    (warning,) = summary["warnings"]
    assert warning["level"] == "trip" and re.search(
        r"obstacle (19|20|21) cm high", warning["cause"]
    )
    assert summary["strides"]["left"]["speed"] == pytest.approx(SPEED, rel=0.05)
    assert all(0 < row["error"] < 0.06 for row in summary["landings"]) and summary["landings"]
    assert summary["marks"] == [{"at": pytest.approx(1, abs=0.05), "label": 42}]
    assert summary["simulated"] and summary["seconds_unknown_because"]

    html = page.read_text()
    assert "<b>" not in html and "&lt;b&gt;walk.mcap" in html
    assert len(re.findall(r'src="data:image/png', html)) == html.count("src=") == 3
    assert "href=" not in html and "<script" not in html

    sent = [verdict.level for verdict in recorded.verdicts]
    with table.open() as file:
        assert [int(row["level"]) for row in csv.DictReader(file)] == sent
    assert np.array_equal(loadmat(variables)["level"], np.c_[sent])


def test_time_that_was_not_recorded_is_drawn_at_no_level():
    seconds, levels = np.array([0, 1, 2, 300, 301]) / 60, np.array([0, 1, 1, 1, 3])
    expected = [(0, 1 / 60, 0), (1 / 60, 2 / 60, 1), (5, 1 / 60, 1), (301 / 60, 1 / 60, 3)]
    np.testing.assert_allclose(level_stretches(seconds, levels), expected)


def test_a_recording_too_short_for_gait_figures(tmp_path, capsys):
    report(record_walk(tmp_path / "short.mcap", 1).path, as_json=True)
    assert json.loads(capsys.readouterr().out)["steps"] == 0
    assert "None." in (tmp_path / "short.html").read_text()


def test_only_its_own_outputs_are_replaced(tmp_path):
    made, variables = record_walk(tmp_path / "short.mcap", 1), tmp_path / "walk.mat"
    savemat(variables, {"markers": np.eye(3)})
    with pytest.raises(InputError, match="so it is kept"):
        report(made.path, mat=variables)
    savemat(variables, {"unix_time": np.zeros(3)})
    with pytest.raises(InputError, match="a file each"):
        report(made.path, mat=variables, csv=variables)
    report(made.path, mat=variables)
    assert "level" in loadmat(variables)
