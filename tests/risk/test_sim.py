"""The quick part of the warning study, and `tripcore sim` as a user meets it."""

import json
from dataclasses import replace

import numpy as np
import pytest

from bridge.labfiles import read_walk
from firmware_sim.scenarios import figures, suite
from firmware_sim.scenarios.playing import LOG, SMALL_VIDEO, Run, Setup
from firmware_sim.scenarios.scene_file import scene_trial
from firmware_sim.scenarios.scoring import score
from firmware_sim.scenarios.trials import Subject
from firmware_sim.walks import generated_walk
from tripcore import InputError, Level

BOX = "[[obstacle]]\nat = 8.0\nlength = 0.1\nwidth = 0.9\nheight = 0.05\n"
BESIDE = "[[obstacle]]\nat = 14\nleft = 0.5\nlength = 0.2\nwidth = 0.2\nheight = 0.2\n"


@pytest.fixture(scope="module")
def subject():
    return Subject.of(generated_walk(20))


@pytest.fixture
def scene(tmp_path):
    def write(text):
        (tmp_path / "scene.toml").write_text(text)
        return tmp_path / "scene.toml"

    return write


def test_real_walks_are_warned_and_advised(data):
    names = ("vanderzee_p10_trial3", "wbds_01_T01")
    subjects = [Subject.of(read_walk(data / "walks" / f"{name}.npz")) for name in names]
    results = suite.Results()
    for job in suite.jobs(subjects, 1, 1, ["in path", "far", "advised"]):
        suite.work(job, {"": Setup()}, SMALL_VIDEO, {"": results})
    found = figures.warning_figures(results.steady)
    assert found["warned"].of >= 20 and found["450 ms ahead"].value > 0.9
    assert found["trip in time"].value > 0.85 and found["unknown ticks"].value < 0.03
    assert found["false a step"].of > 200 and found["false a step"].count <= 1
    assert figures.advice_figures(results.ignored, results.followed)["contacts left"].value < 0.4


def test_the_scorer_counts_only_an_unbroken_warning_of_that_obstacle(subject, scene):
    trial = scene_trial(scene(BOX), subject, 0)
    t, box = trial.walk.t, trial.obstacles[0].box
    log = np.zeros(len(t), LOG)
    log["level"], log["hazard"] = Level.CLEAR, np.nan
    run = Run(trial, SMALL_VIDEO, trial.walk, log)
    (missed,) = score(run).encounters
    assert missed.contact and missed.lead == 0 and missed.in_view > 1

    for begin, end in ((-1.5, -1.0), (-0.5, 0.2), (5.0, 5.5)):
        rows = (t > missed.time + begin) & (t < missed.time + end)
        log["level"][rows], log["hazard"][rows] = Level.CAUTION, (box.x + 3 * (begin > 0), box.y)
    log["level"][(t > missed.time - 0.08) & (t < missed.time)] = Level.TRIP
    scored = score(replace(run, log=log))
    assert scored.encounters[0].lead == pytest.approx(0.5, abs=0.02)
    assert scored.encounters[0].tripped and not scored.encounters[0].trip_in_time
    assert scored.false_warnings == 1


def test_a_scene_is_met_unless_the_advice_is_followed(cli, scene, tmp_path):
    arguments = ("sim", "--small", "--json", "--scene", scene(BOX + BESIDE))
    met, passed = json.loads(cli(*arguments).stdout)["encounters"]
    assert met["contact"] and met["lead"] > 0.45 and not passed["cautioned"]
    followed = cli(*arguments, "--follow", "--plot", tmp_path / "scene.png")
    assert not any(each["contact"] for each in json.loads(followed.stdout)["encounters"])
    assert (tmp_path / "scene.png").read_bytes().startswith(b"\x89PNG")


def test_the_suite_scores_an_exoskeletons_gaits_apart(cli):
    gaits = json.loads(cli("sim", "--small", "--json", "--planned").stdout)["exoskeleton_gaits"]
    assert gaits["clear into a box"] == {"count": 0, "of": 8}
    assert gaits["clear before a wall"] == {"count": 4, "of": 4}


def test_the_suite_prints_a_table_and_draws(cli, data, tmp_path):
    walk = data / "walks" / "gaitalytics_01_treadmill.npz"
    done = cli("sim", walk, "--small", "--plot", tmp_path / "suite.png")
    assert "Real gait in simulated scenes" in done.stdout and "450 ms" in done.stdout
    assert (tmp_path / "suite.png").stat().st_size > 10_000


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (BOX.replace("height", "hieght"), "hieght"),
        (BOX.replace("obstacle", "obstacles"), "obstacles"),
        (BOX + BESIDE.replace("width = 0.2", "width = -1"), "obstacle.2.width"),
        (BOX.replace("0.05", "50"), "obstacle.1.height"),
        (BOX.replace("0.05", "0"), "obstacle.1.height"),
        (BOX.replace("8.0", "80"), "obstacle.1.at"),
        (BOX.replace("at = 8.0", "x = 3"), "x and y"),
        (BOX + "appears_at = 5\nvanishes_at = 4", "vanishes_at"),
    ],
)
def test_a_wrong_scene_names_the_key(subject, scene, text, named):
    with pytest.raises(InputError, match=named):
        scene_trial(scene(text), subject, 0)
