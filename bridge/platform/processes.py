"""Child processes that leave nothing behind, however their parent ends. Linux only."""

import ctypes
import mmap
import os
import signal
import sys
import weakref
from typing import Any

from tripcore.errors import InputError

_PR_SET_PDEATHSIG = 1


class SharedMemory:
    """Zeroed memory with no name, so it vanishes with the last process that holds it.

    It pickles as its descriptor, which a child must have inherited.
    """

    descriptor: int
    buffer: mmap.mmap

    def __init__(self, size: int, descriptor: int | None = None) -> None:
        if sys.platform != "linux":
            raise InputError(
                "the main computer must run Linux; elsewhere use `tripcore xsens-side`"
            )
        if descriptor is None:
            descriptor = os.memfd_create("tripcore")
            os.ftruncate(descriptor, size)
        self.descriptor = descriptor
        self.buffer = mmap.mmap(descriptor, size)
        weakref.finalize(self, os.close, descriptor)

    def __reduce__(self) -> tuple[Any, ...]:
        return SharedMemory, (len(self.buffer), self.descriptor)


def die_with_parent(parent: int) -> None:
    """SIGKILL, because a child that is frozen or stuck in a driver heeds nothing else."""
    assert sys.platform == "linux"
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        sys.exit()
