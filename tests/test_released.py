"""What each released version stored still opens, whole. The files hold generated walkers only."""

import json
from pathlib import Path

import numpy as np
import pytest

from bridge.recording.reader import Recording
from firmware_sim.landings import mean_of, score, true_landings
from firmware_sim.walks import generated_walk
from tests.gait.walks import part
from tripcore import Controller, Gallery
from tripcore.pose.calibration import Calibration, mount

RELEASED = Path(__file__).with_name("released")  # a release's folder holds the formats new in it
VERDICTS = {"0.1.0": 478, "0.2.0": 61, "0.2.0-version3": 61}


def each_with(name):
    folders = sorted(path.parent for path in RELEASED.glob(f"*/{name}"))
    return pytest.mark.parametrize("release", folders, ids=lambda folder: folder.name)


@each_with("profile.npz")
def test_a_profile_still_helps_its_walkers_first_steps(release):
    later = generated_walk(100, 0.8, 3)  # the profile is of its first 40 s

    def error(profile):
        starts = [part(later, start, start + 4) for start in range(40, 96, 4)]
        scores = [
            score(walk, Controller(0.8, profile=profile).run(walk), 0.3, true_landings(walk))
            for walk in starts
        ]
        return mean_of(np.concatenate(scores)["error"])

    assert error(release / "profile.npz") < 0.9 * error(None)


@each_with("gallery.npz")
def test_a_gallery_still_names_its_people(release):
    steps = list(np.load(RELEASED / "0.1.0" / "steps_of_P02.npz").values())
    assert Gallery.load(release / "gallery.npz").identify(steps, rate_hz=100.0).name == "P02"


@each_with("calibration.npz")
def test_a_calibration_keeps_its_mount_and_delay(release):
    calibration = Calibration.load(release / "calibration.npz")
    assert np.allclose(calibration.camera_to_pelvis, mount(forward=0.12, up=0.05, degrees_down=45))
    assert calibration.delay == 0.02


@each_with("recording.mcap")
def test_a_recording_replays(release, cli):
    replayed = json.loads(cli("replay", release / "recording.mcap", "--json").stdout)
    assert replayed["verdicts"] == VERDICTS[release.name]
    assert (replayed["dropped"], replayed["problems"]) == (0, [])
    differs = replayed["recorded_prior"] != Controller().prior_name
    assert (
        "this replay used the prior" in cli("replay", release / "recording.mcap").stdout
    ) == differs


@each_with("recording.mcap")
def test_a_recording_is_reported_as_it_was_recorded(release, cli, tmp_path):
    path, table = release / "recording.mcap", tmp_path / "verdicts.csv"
    assert cli("report", path, "--out", tmp_path / "page.html", "--csv", table).returncode == 0
    recorded = [r.fields["assessment"] for r in Recording(path) if r.topic == "verdict"]
    rows = np.genfromtxt(table, delimiter=",", names=True)
    assert len(rows) == VERDICTS[release.name]
    assert rows["level"].tolist() == [assessment["level"] for assessment in recorded]
    assert rows["reasons"].tolist() == [assessment["reasons"] for assessment in recorded]
