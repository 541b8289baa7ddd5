"""Starts children, watches their heartbeats, and restarts those that die or fall silent."""

import ctypes
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bridge.children.context import Context, Status
from bridge.logs import log
from bridge.platform.processes import SharedMemory
from bridge.rings import Rings
from bridge.settings import Settings
from tripcore.errors import InputError

_HEALTHY_FOR = 1.5  # s after a beat
_START_PATIENCE = 30.0  # s for imports and opening a device
_STOP_PATIENCE = 5.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.2, 5.0  # s before a restart; doubled while lives are short


@dataclass(frozen=True)
class Child:
    name: str
    entry: str  # "module:function", so that only the child imports it
    arguments: Mapping[str, Any] = field(default_factory=dict)  # keywords, after the Context
    patience: float = 3.0  # s without a beat, after which it is killed and restarted
    bit: int = 0  # its place in the verdict's health fields
    niceness: int = 0  # above 0 for work that no verdict waits on
    shared: Sequence[int] = ()  # descriptors of any shared memory among the arguments


def _spawn(child: Child, context: Context) -> subprocess.Popen[bytes]:
    # The job goes through memory: a pipe could block us, and a disk can be full.
    pickled = pickle.dumps((child, context))
    job = SharedMemory(len(pickled))
    job.buffer[:] = pickled
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "bridge.children", child.name, str(os.getpid())],
        stdin=job.descriptor,
        stdout=sys.__stderr__,
        pass_fds=[context.status_memory.descriptor, *context.rings.descriptors(), *child.shared],
        start_new_session=True,  # Ctrl-C reaches only us, and we stop things in order
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )


class Watched:
    """One child through all its lives."""

    def __init__(self, child: Child, context: Context) -> None:
        self.child, self.context = child, context
        self.process: subprocess.Popen[bytes] | None = None
        self.done = False
        self._started = self._start_at = 0.0
        self._pause = _FIRST_PAUSE
        self._complaint = ""

    def healthy(self, now: float) -> bool:
        status = self.context.status
        return bool(self.process and status.working and now - status.last_beat < _HEALTHY_FOR)

    def check(self, now: float) -> None:
        if self.process is None:
            if not self.done and now >= self._start_at:
                self._start(now)
        elif (code := self.process.poll()) is not None:
            self._bury(code, now)
        elif now > self._overdue_at():
            self._complain("it stopped responding")
            self.process.kill()

    def _overdue_at(self) -> float:
        beat: float = self.context.status.last_beat
        return beat + self.child.patience if beat else self._started + _START_PATIENCE

    def _start(self, now: float) -> None:
        self.context.status.last_beat, self.context.status.error = 0, b""
        self._started = now
        try:
            self.process = _spawn(self.child, self.context)
        except OSError as error:  # out of memory or processes, which must not end the verdicts
            self._complain(str(error))
            self._start_at = now + _LONGEST_PAUSE

    def _bury(self, code: int, now: float) -> None:
        self.process, self.done = None, code == 0
        if self.done:
            return
        status = self.context.status
        error = status.error.decode(errors="replace")
        if error and not status.last_beat and not self.context.restarts:
            raise InputError(error)
        if now <= self._overdue_at():
            self._complain(error or f"it ended with status {code}")
        if now - self._started > 2 * _LONGEST_PAUSE:
            self._pause, self._complaint = _FIRST_PAUSE, ""
        self._start_at = now + self._pause
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        self.context.restarts += 1

    def _complain(self, cause: str) -> None:
        if cause != self._complaint:
            log.warning("restarting the %s: %s", self.child.name, cause)
        self._complaint = cause


class Supervisor:
    """Call `check` several times a second, from the main thread: children die with that thread."""

    def __init__(
        self,
        children: Iterable[Child],
        settings: Settings,
        rings: Rings,
        loop_address: tuple[str, int],
    ) -> None:
        self.children = {
            child.name: Watched(
                child, Context(settings, rings, loop_address, SharedMemory(ctypes.sizeof(Status)))
            )
            for child in children
        }

    def check(self) -> None:
        for watched in self.children.values():
            watched.check(time.monotonic())

    def close(self) -> None:
        processes = [watched.process for watched in self.children.values() if watched.process]
        for process in processes:
            process.terminate()
        deadline = time.monotonic() + _STOP_PATIENCE
        for process in processes:
            try:
                process.wait(max(0, deadline - time.monotonic()))
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
