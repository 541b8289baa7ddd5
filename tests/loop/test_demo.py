"""The demo over real sockets and in real time. Leads are judged on an injected clock elsewhere."""

import json
import os
import pty
import subprocess
import sys
import tracemalloc
from itertools import islice

import pytest

from firmware_sim.contact import first_contact
from firmware_sim.live.outcome import Outcome
from firmware_sim.live.pause import after_a_pause
from firmware_sim.live.stage import Posture, Stage
from firmware_sim.walks import generated_walk
from firmware_sim.xsens_computer import samples
from tripcore import Level
from tripcore_cli.demo.show import play_demo


def test_a_real_walk_is_warned_of_left_in_peace_and_then_helped(cli, data):
    walk = data / "walks/vanderzee_p10_trial3.npz"
    done = cli("demo", "--walk", walk, "--seconds", 16, "--json")
    assert done.returncode == 0, done.stderr
    unaided, beside, aided = json.loads(done.stdout)["obstacles"]
    assert unaided["contact"] and unaided["level"] == "trip" and unaided["lead"] > 0
    assert (beside["contact"], beside["level"]) == (False, "clear")
    assert not aided["contact"] and max(map(abs, aided["step_change"])) > 0.02


def test_the_first_wearer_is_warned_while_standing():
    stage = Stage(*after_a_pause(generated_walk(2)))
    (met,) = play_demo(stage, {}, lambda progress: None)["obstacles"]
    assert met["warned_standing"] > 0.5 and met["level"] == "caution" and not met["contact"]
    assert "pause" in met["where"] and 0.1 < met["gap"] < 0.3


def test_without_a_terminal_it_prints_plain_lines(cli):
    done = cli("demo", "--seconds", 1)
    assert done.returncode == 0 and "simulated" in done.stderr and "\x1b" not in done.stdout
    assert " s  unknown" in done.stdout and "missed slots" in done.stdout


def test_in_a_terminal_it_draws_the_wearer(closer):
    screen, terminal = pty.openpty()
    closer.callback(os.close, screen)
    command = [sys.executable, "-m", "tripcore_cli", "demo", "--seconds", "1"]
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
    demo = closer.enter_context(subprocess.Popen(command, stdout=terminal, env=environment))
    closer.callback(demo.kill)
    os.close(terminal)
    shown = b""
    while b"late waking" not in shown:
        shown += os.read(screen, 65536)
    assert demo.wait(60) == 0 and b"from above" in shown and b"mL" in shown  # a left shoe


def test_the_lead_runs_from_the_start_of_the_unbroken_warning_to_the_true_contact():
    stage = Stage(generated_walk(8))
    contact = first_contact(stage.walk, stage.course[0].box).time

    def summary(*warnings):
        outcome = Outcome(stage)
        for t, sample in samples(stage.walk):
            warned = any(a <= t - contact < b for a, b in warnings)
            outcome.add_level(t, Level.CAUTION if warned else Level.CLEAR)
            outcome.add_posture(Posture(t, t, sample))
        return outcome.summary()

    broken = summary((-4.5, -4.2), (-1.5, -1.0), (-0.6, 0.1))
    assert broken["obstacles"][0]["lead"] == pytest.approx(0.6, abs=0.02)
    assert (broken["warnings"], broken["false_warnings"]) == (3, 1)
    assert summary((-1.0, -0.2), (0.1, 0.3))["obstacles"][0]["lead"] is None


def test_a_long_walk_is_scored_whole_in_flat_memory(closer):
    stage = Stage(generated_walk(40))
    outcome, walk = Outcome(stage), samples(stage.walk)

    def memory_after(seconds):
        for t, sample in islice(walk, 60 * seconds):
            outcome.add_level(t, Level.CLEAR)
            outcome.add_posture(Posture(t, t, sample))
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    closer.callback(tracemalloc.stop)
    early, late = memory_after(15), memory_after(25)
    assert late - early < 50_000  # the postures of those 25 s are 2 MB, and the levels 150 kB
    hit = [first_contact(stage.walk, obstacle.box) is not None for obstacle in stage.course]
    assert [each["contact"] for each in outcome.summary()["obstacles"]] == hit and len(hit) > 4


def test_boxes_that_went_by_while_the_demo_was_suspended_are_left_out():
    stage = Stage(generated_walk(24))
    outcome = Outcome(stage)
    for t, sample in samples(stage.walk):
        if not 1 < t < stage.course[1].box.vanishes_at:
            outcome.add_posture(Posture(t, t, sample))
    assert [each["time"] for each in outcome.summary()["obstacles"]] == [
        obstacle.time for obstacle in stage.course[2:]
    ]
