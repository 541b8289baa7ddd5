import itertools
import os
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from bridge.loop.thread import LoopThread
from tests.loop.running import Running

UNIT = Path(__file__).parents[2] / "deploy/tripcore.service"


@pytest.fixture
def systemd(closer):
    listener = closer.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
    name = f"tripcore-test-{os.getpid()}"
    listener.bind("\0" + name)
    listener.settimeout(60)
    return listener, {"NOTIFY_SOCKET": f"@{name}", "JOURNAL_STREAM": "1:1"}


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / UNIT.name
    unit.write_text(UNIT.read_text().replace("/opt/tripcore/bin/tripcore", sys.executable))
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert done.returncode == 0 and UNIT.name not in done.stderr, done.stderr


def test_run_says_that_it_is_ready_feeds_the_watchdog_and_logs_with_priorities(closer, systemd):
    listener, environment = systemd
    run = Running(closer, "run", "--camera", "none", environment=environment)
    assert [listener.recv(64) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
    run.stop()
    assert {line[:3] for line in run.log.splitlines()} == {"<4>", "<6>"}


def test_the_watchdog_starves_when_the_loop_hangs_though_the_process_lives(systemd, monkeypatch):
    listener, environment = systemd
    monkeypatch.setenv("NOTIFY_SOCKET", environment["NOTIFY_SOCKET"])
    released = threading.Event()
    thread = LoopThread(SimpleNamespace(turns=5), None)
    thread.run = released.wait
    thread.start()
    list(itertools.islice(thread.rounds(), 4))
    released.set()
    listener.setblocking(False)
    assert listener.recv(64) == b"WATCHDOG=1"  # for the turns before it hung
    with pytest.raises(BlockingIOError):
        listener.recv(64)
