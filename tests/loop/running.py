"""A live command, and a peer for it that knows only the documented layout of the messages."""

import os
import re
import signal
import struct
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from bridge.wire.messages import unpack
from firmware_sim.walks import generated_walk
from tests.loop.rig import udp
from tests.loop.waiting import until


class Running:
    def __init__(self, closer, command, *arguments, send_to=None, environment=None):
        self.socket = closer.enter_context(udp())
        self._log = Path(closer.enter_context(tempfile.TemporaryDirectory()), "log")
        port = send_to or self.socket.getsockname()[1]
        addresses = ["--listen", "127.0.0.1:0", "--send-to", f"127.0.0.1:{port}"]
        self.process = closer.enter_context(
            subprocess.Popen(
                [sys.executable, "-m", "tripcore_cli", command, *addresses, *map(str, arguments)],
                stdout=subprocess.PIPE,
                stderr=closer.enter_context(self._log.open("w")),
                text=True,
                env={**os.environ, **(environment or {})},
            )
        )
        closer.callback(self.process.kill)
        self.address = "127.0.0.1", int(self.said(r"listening on [\d.]+:(\d+)")[1])

    @property
    def log(self):
        return self._log.read_text()

    def said(self, pattern):
        until(lambda: re.search(pattern, self.log) or self.process.poll() is not None)
        found = re.search(pattern, self.log)
        assert found, self.log
        return found

    def verdict(self, condition=lambda verdict: True, seconds=60):
        """The next one that meets the condition."""
        deadline = time.monotonic() + seconds
        while not condition(verdict := unpack(self.socket.recv(4096))):
            assert time.monotonic() < deadline, f"{verdict}\n{self.log}"
        return verdict

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        output, _ = self.process.communicate(timeout=60)
        assert self.process.returncode == 0 and "Traceback" not in self.log, self.log
        return output


class Feed(threading.Thread):
    """Ankles alone at 60 Hz, for two minutes at most."""

    def __init__(self, closer, address, order="<"):
        super().__init__()
        self.address, self.order, self.stopping = address, order, threading.Event()
        self.walk = generated_walk(120)
        self.start()
        closer.callback(self.stop)

    def run(self):
        walk, start = self.walk, time.monotonic()
        with udp() as sender:
            for number, t in enumerate(walk.t):
                if self.stopping.wait(start + t - time.monotonic()):
                    return
                feet = *walk.left_ankle[number], *walk.right_ankle[number]
                sender.sendto(
                    struct.pack(f"{self.order}10d", 7301, 1, number, t, *feet), self.address
                )

    def stop(self):
        self.stopping.set()
        self.join()
