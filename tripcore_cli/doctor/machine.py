"""Whether this computer can keep time, and has room to record."""

import os
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from bridge.platform.realtime import Granted, request_real_time
from bridge.recording.writer import RESERVE_BYTES
from bridge.settings.model import RealTime
from tripcore_cli.doctor.finding import Finding

WAKES, PERIOD = 240, 1 / 120  # s
PUNCTUAL, LATE, SLOT = 0.001, 0.004, 1 / 60  # s: the first two for 99% of wakes, the last for all
CPUS = Path("/sys/devices/system/cpu")
ROOMY = 10 * 2**30  # bytes
_LIMIT = "use deploy/tripcore.service, or put '{}' in /etc/security/limits.conf and log in again"


def real_time(wishes: RealTime) -> Iterator[Finding]:
    """Asks for what the loop asks for, on a thread of its own, and times that thread's waking."""
    with ThreadPoolExecutor(1) as thread:
        granted = thread.submit(request_real_time, **dict(wishes)).result()
        lateness = thread.submit(_lateness).result()
    if Granted.PRIORITY in granted:
        yield Finding("priority", "ok", f"real-time priority {wishes.priority} was granted")
    elif wishes.priority:
        cure = _LIMIT.format(f"USER - rtprio {wishes.priority}")
        yield Finding("priority", "fail", "real-time priority was refused", cure)
    else:
        yield Finding("priority", "warn", "none is asked for", "leave out realtime.priority = 0")
    if Granted.LOCKED_MEMORY in granted:
        yield Finding("memory", "ok", "it can be locked")
    elif wishes.lock_memory:
        cure = _LIMIT.format("USER - memlock unlimited")
        yield Finding("memory", "fail", "locking it was refused, so it may be paged out", cure)
    else:
        yield Finding(
            "memory", "warn", "it is not locked", "leave out realtime.lock_memory = false"
        )
    if wishes.core is not None and Granted.PINNED_CORE not in granted:
        found = f"the loop cannot be pinned to core {wishes.core}"
        yield Finding("core", "fail", found, f"set realtime.core below {os.cpu_count()}")
    yield jitter(lateness)


def _lateness() -> list[float]:
    start, late = time.perf_counter(), []
    for wake in range(1, WAKES + 1):
        due = start + wake * PERIOD
        time.sleep(max(0.0, due - time.perf_counter()))
        late.append(time.perf_counter() - due)
    return late


def jitter(lateness: list[float]) -> Finding:
    usual, rare, worst = np.percentile(lateness, [50, 99, 100])
    found = f"wakes {1e3 * usual:.2f} ms late; 99%: {1e3 * rare:.2f}, worst: {1e3 * worst:.2f}"
    if rare <= PUNCTUAL and worst <= LATE:
        return Finding("jitter", "ok", found)
    cure = "get real-time priority, stop other programs, and use a low-latency kernel, not a VM"
    return Finding("jitter", "fail" if rare > LATE or worst > SLOT else "warn", found, cure)


def governor() -> Finding:
    names = {path.read_text().strip() for path in CPUS.glob("cpu[0-9]*/cpufreq/scaling_governor")}
    if names <= {"performance"}:
        return Finding("governor", "ok", "performance" if names else "the system shows none to set")
    found = f"{', '.join(sorted(names))}: the processor slows down between ticks"
    return Finding("governor", "warn", found, "sudo cpupower frequency-set -g performance")


def disk(recording: Path | None) -> Finding:
    folder = (recording or Path()).absolute()
    folder = folder if folder.is_dir() else folder.parent
    if recording and not (folder.is_dir() and os.access(folder, os.W_OK)):
        cure = "make the folder, owned by this user, or change record.path"
        return Finding("disk", "fail", f"cannot record in {folder}", cure)
    free = shutil.disk_usage(folder).free
    found = f"{free / 1e9:.1f} GB free in {folder}"
    if not recording or free >= ROOMY:
        return Finding("disk", "ok", found + ("" if recording else "; nothing is recorded"))
    cure = f"move old recordings away: recording pauses at {RESERVE_BYTES / 1e9:.1f} GB"
    return Finding("disk", "warn" if free > 2 * RESERVE_BYTES else "fail", found, cure)
