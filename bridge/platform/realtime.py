"""Asks for what makes a thread punctual. Each request may be refused, and says so."""

import ctypes
import os
import sys
from collections.abc import Callable
from enum import IntFlag

_MCL_CURRENT, _MCL_ONFAULT = 1, 4
_PR_SET_NAME = 15
_THREAD_PRIORITY_TIME_CRITICAL = 15


class Granted(IntFlag):
    PRIORITY = 1
    LOCKED_MEMORY = 2
    PINNED_CORE = 4


def request_real_time(priority: int, core: int | None, lock_memory: bool) -> Granted:
    """For the calling thread alone. A `priority` of 0 asks for none; no `core` means the last."""
    granted = Granted(0)
    if sys.platform == "win32":
        kernel = ctypes.windll.kernel32
        thread = ctypes.c_void_p(kernel.GetCurrentThread())
        if priority and kernel.SetThreadPriority(thread, _THREAD_PRIORITY_TIME_CRITICAL):
            granted |= Granted.PRIORITY
        return granted
    libc = ctypes.CDLL(None)
    libc.prctl(_PR_SET_NAME, b"tripcore-loop")
    if priority and _succeeds(os.sched_setscheduler, os.SCHED_FIFO, os.sched_param(priority)):
        granted |= Granted.PRIORITY
    # Only pages in use are locked: the rings reserve room for frames larger than any camera's.
    if lock_memory and libc.mlockall(_MCL_CURRENT | _MCL_ONFAULT) == 0:
        granted |= Granted.LOCKED_MEMORY
    if _succeeds(os.sched_setaffinity, {max(os.sched_getaffinity(0)) if core is None else core}):
        granted |= Granted.PINNED_CORE
    return granted


def _succeeds(call: Callable[..., None], *arguments: object) -> bool:
    try:
        call(0, *arguments)
    except OSError:
        return False
    return True
