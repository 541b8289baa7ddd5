"""The demo over real sockets and in real time. Leads are judged on an injected clock elsewhere."""

import json
import os
import pty
import subprocess
import sys

import pytest

from bridge.wire.receiver import Reading
from firmware_sim.contact import first_contact
from firmware_sim.live.outcome import outcome
from firmware_sim.live.stage import Heard, Posture, Stage
from firmware_sim.walks import generated_walk
from firmware_sim.xsens_computer import samples
from tripcore import Level


def test_a_real_walk_is_warned_of_left_in_peace_and_then_helped(cli, data):
    walk = data / "walks/vanderzee_p10_trial3.npz"
    done = cli("demo", "--walk", walk, "--seconds", 16, "--json")
    assert done.returncode == 0, done.stderr
    unaided, beside, aided = json.loads(done.stdout)["obstacles"]
    assert unaided["contact"] and unaided["level"] == "trip" and unaided["lead"] > 0
    assert (beside["contact"], beside["level"]) == (False, "clear")
    assert not aided["contact"] and max(map(abs, aided["step_change"])) > 0.02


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
        postures = [Posture(t, t, sample) for t, sample in samples(stage.walk)]
        warned = [any(a <= t - contact < b for a, b in warnings) for t in stage.walk.t]
        levels = [Level.CAUTION if each else Level.CLEAR for each in warned]
        heard = [Heard(t, Reading(level)) for t, level in zip(stage.walk.t, levels, strict=True)]
        return outcome(stage, postures, heard)

    broken = summary((-4.5, -4.2), (-1.5, -1.0), (-0.6, 0.1))
    assert broken["obstacles"][0]["lead"] == pytest.approx(0.6, abs=0.02)
    assert (broken["warnings"], broken["false_warnings"]) == (3, 1)
    assert summary((-1.0, -0.2), (0.1, 0.3))["obstacles"][0]["lead"] is None
