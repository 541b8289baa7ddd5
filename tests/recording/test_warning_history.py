import json
from types import SimpleNamespace

import numpy as np
import pytest

from bridge.recording.reader import Recording
from firmware_sim.live.pause import after_a_pause
from firmware_sim.walks import generated_walk
from tests.recording.making import record_pause
from tripcore import Controller, Level
from tripcore_cli.commands.report import command as report
from tripcore_cli.drawing import FOOT_COLOURS
from tripcore_cli.report.gait import gait_figures
from tripcore_cli.report.history import History
from tripcore_cli.report.page import event_rows
from tripcore_cli.report.pictures import cause_picture, endangered_swing
from tripcore_cli.report.timeline import read_timeline
from tripcore_cli.view.panel import panel_html
from tripcore_cli.view.stage import forecast_lines


def say(history, level, left=(0, 0, 0), right=(0, 0, 0), stop=0, swinging=(0, 0)):
    names = ("length", "width", "clearance")
    advice = [dict(zip(names, foot, strict=True)) for foot in (left, right)]
    assessment = {"level": level, "reasons": 0, "stop": stop, "advice": advice}
    feet = [{"swinging": each} for each in swinging]
    history.add({"now": 0.0, "assessment": assessment, "feet": feet}, lambda: "a box")


def test_a_trip_has_its_own_advice_and_not_the_first():
    history = History()
    say(history, Level.CAUTION, left=(0.01, 0, 0))
    say(history, Level.TRIP, right=(0, 0, 0.1))
    say(history, Level.CAUTION, left=(0.03, 0, 0), right=(0, 0, 0.1))
    assert history.advice() == "Right step 10 cm higher"
    assert [event.words for event in history.events] == [
        "a box", "Left step 1 cm longer", "a box", "Left foot's advice ends",
        "Right step 10 cm higher", "Back to caution", "Left step 3 cm longer",
    ]  # fmt: skip


def test_wavering_advice_is_told_once_and_exactly_when_the_foot_lifts():
    history = History()
    for lift in [0.09, 0.1] * 100:
        say(history, Level.CAUTION, left=(0, 0, lift))
    say(history, Level.CAUTION, left=(0, 0, 0.1), swinging=(1, 0))
    told = [event.words for event in history.events[1:]]
    assert told == ["Left step 9 cm higher", "Left step 10 cm higher"]


@pytest.mark.parametrize(("resting", "count"), [(True, 7), (False, 50)])
def test_only_a_pause_is_shortened_on_the_page(resting, count):
    events = [{"at": n, "level": "caution", "words": n, "resting": resting} for n in range(50)]
    rows = list(event_rows(events))
    assert len(rows) == count and (rows[0][2], rows[-1][2]) == (0, 49)


def test_the_trip_is_dated_from_the_trip(recorded, tmp_path, capsys):
    report(recorded.path, out=tmp_path / "page.html", as_json=True)
    (warning,) = json.loads(capsys.readouterr().out)["warnings"]
    said = [record.fields for record in Recording(recorded.path) if record.topic == "verdict"]
    caution, trip = (
        next(each["now"] for each in said if each["assessment"]["level"] == level) - said[0]["now"]
        for level in (Level.CAUTION, Level.TRIP)
    )
    page = (tmp_path / "page.html").read_text()
    assert f"caution at {caution:.1f} s, trip at {trip:.1f} s" in page
    assert (warning["at"], warning["level_at"]) == pytest.approx((caution, trip))
    kinds = [event["event"] for event in warning["events"]]
    assert kinds[0] == "caution" and kinds[-1] == "end" and {"trip", "stop"} <= set(kinds)


@pytest.fixture(scope="module")
def pause(tmp_path_factory):
    path = record_pause(tmp_path_factory.mktemp("pause") / "pause.mcap").path
    return read_timeline(Recording(path))


def test_a_step_that_nobody_has_begun_has_no_time(pause):
    (warning,) = pause.warnings
    assert warning.history.events[0].words.endswith("likely if it takes its next step")
    verdict = [r.fields for r in pause.recording if r.topic == "verdict"][-1]
    verdict["assessment"] = warning.scene.assessment
    assert "if it takes its next step" in panel_html(verdict, None, warning.scene.snapshot.forecast)


def test_only_a_swing_that_was_judged_is_drawn_as_the_cause(pause):
    scene = pause.warnings[0].scene
    swing, forecast = endangered_swing(scene), scene.snapshot.forecast
    foot = scene.assessment["hazard"]["foot"]
    assert swing["foot"] == foot
    for change in ({"weight": 0}, {"direction": [0, -1]}):
        swings = [each | change if each is swing else each for each in forecast["swings"]]
        other = scene._replace(
            snapshot=scene.snapshot._replace(forecast=forecast | {"swings": swings})
        )
        assert endangered_swing(other) is None and cause_picture(other, None).startswith(b"\x89PNG")
        lines = forecast_lines(other.snapshot, other.assessment, np.zeros(3))
        cross, *paths = [line for line, colour in reversed(lines) if colour == FOOT_COLOURS[foot]]
        assert cross.mean(axis=(0, 1))[:2] == pytest.approx(scene.assessment["hazard"]["position"])
        assert bool(paths) == ("direction" in change)


def test_strides_of_a_slow_wearer_and_then_a_treadmill():
    walk, _ = after_a_pause(generated_walk(15, 0.8))
    ankles = np.stack([walk.left_ankle, walk.right_ankle], axis=1)
    figures = gait_figures(
        SimpleNamespace(taken=walk.t, ankles=ankles, verdicts=Controller().run(walk))
    )
    for side in ("left", "right"):
        assert figures["strides"][side]["speed"] == pytest.approx(0.8, rel=0.05)
        assert figures["slow_strides"][side]["length"] == pytest.approx(0.7, abs=0.06)
    assert figures["landings"][-1]["error"] < 0.05
