"""Runs a loop on its own real-time thread, while the main thread does whatever may wait."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from bridge.logs import log
from bridge.loop.loop import Loop
from bridge.platform.realtime import Granted, request_real_time
from bridge.platform.watchdog import notify
from bridge.settings.model import RealTime

ROUND = 0.05  # s between the main thread's rounds
_ADVICE = " (it runs without; `tripcore doctor` says how to mend that)"
_NAMES = {
    Granted.PRIORITY: "real-time priority",
    Granted.LOCKED_MEMORY: "locked memory",
    Granted.PINNED_CORE: "pinned core",
}


class LoopThread(threading.Thread):
    def __init__(self, loop: Loop, wishes: RealTime) -> None:
        super().__init__(daemon=True)
        self.loop, self.wishes = loop, wishes
        self.granted = Granted(0)
        self._asked = threading.Event()
        self._interrupted = False

    def run(self) -> None:
        try:
            self.granted = request_real_time(**dict(self.wishes))
        finally:
            self._asked.set()
        self.loop.run()

    @contextmanager
    def running(self) -> Iterator[None]:
        """From here on, Ctrl-C and SIGTERM only end `rounds`, so a second one spoils nothing."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: setattr(self, "_interrupted", True))
        self.start()
        try:
            self._asked.wait()
            got = (
                f"{name}: {'yes' if bit in self.granted else 'no'}" for bit, name in _NAMES.items()
            )
            log.info("%s%s", ", ".join(got), "" if Granted.PRIORITY in self.granted else _ADVICE)
            notify("READY=1")
            yield
        finally:
            notify("STOPPING=1")
            self.loop.stop()
            self.join()

    def rounds(self) -> Iterator[None]:
        """Yield 20 times a second until interrupted. The watchdog is fed only if the loop turns."""
        turns = 0
        while not self._interrupted:
            if not self.is_alive():
                raise RuntimeError("the loop's thread has ended")
            if self.loop.turns != turns:
                turns = self.loop.turns
                notify("WATCHDOG=1")
            yield
            time.sleep(ROUND)
