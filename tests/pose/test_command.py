"""`tripcore calibrate` as a whole: the loop on loopback, a camera's process, and the file."""

import re
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from bridge.wire.messages import unpack
from firmware_sim.xsens_computer import play
from tests.pose.live import LAB, endless_walk
from tests.pose.procedure import apart
from tripcore import Level
from tripcore.pose.calibration import Calibration


@pytest.fixture
def verdicts():
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.setblocking(False)
        yield receiver


def settings(folder, verdicts, camera=""):
    (folder / "lab.toml").write_text(
        f'network = {{listen = "127.0.0.1:0", send_to = "127.0.0.1:{verdicts.getsockname()[1]}"}}\n'
        "realtime = {priority = 0, lock_memory = false}\n"
        f'[camera]\ncalibration = "on.npz"\n{camera}'
    )
    return folder / "lab.toml"


def test_guides_the_wearer_and_writes_the_file_that_the_settings_name(tmp_path, verdicts):
    start, levels = time.monotonic(), set()
    command = [sys.executable, "-m", "tests.pose.live", str(start), "2.5", "calibrate", "--config"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}

    def go_on():
        with suppress(BlockingIOError):
            while True:
                levels.add(unpack(verdicts.recv(512)).level)
        return process.poll() is None

    with subprocess.Popen([*command, settings(tmp_path, verdicts)], **pipes) as process:
        lines = (re.search(r"listening on [\d.]+:(\d+)", line) for line in process.stderr)
        play(
            endless_walk(),
            ("127.0.0.1", int(next(filter(None, lines))[1])),
            start=start,
            go_on=go_on,
        )
        printed, prompts = process.stdout.read(), process.stderr.read()
    assert process.returncode == 0, prompts
    assert "Bow" in prompts and "residual against the pelvis" in printed
    assert levels == {Level.UNKNOWN}
    calibration = Calibration.load(tmp_path / "on.npz")
    degrees, metres = apart(calibration.camera_to_pelvis, LAB.mount)
    assert degrees < 1.5 and metres < 0.02
    assert calibration.delay == pytest.approx(LAB.delay, abs=0.02)


def test_refuses_at_once_to_replace_another_kind_of_file(cli, tmp_path, verdicts):
    (tmp_path / "on.npz").write_text("a walk")
    result = cli("calibrate", "--config", settings(tmp_path, verdicts))
    assert result.returncode == 1 and "is not a calibration, so it is kept" in result.stderr
    assert (tmp_path / "on.npz").read_text() == "a walk"
