"""A child's side of the bargain with the supervisor."""

import ctypes
import time
from dataclasses import dataclass

from bridge.platform.processes import SharedMemory
from bridge.rings import Rings
from bridge.settings import Settings


class Status(ctypes.Structure):
    """Written by a child and read by the supervisor."""

    _fields_ = (
        ("last_beat", ctypes.c_double),  # monotonic s; 0 until this life's first beat
        ("dropped", ctypes.c_uint64),  # this and `progress` outlast a restart
        ("progress", ctypes.c_uint64),  # the child's own note of how far it got
        ("working", ctypes.c_bool),
        ("error", ctypes.c_char * 1000),  # why the child ended
    )


@dataclass
class Context:
    """The first argument of every child's function.

    The function calls `beat` at least once a second, from the thread that does the work, and
    returns soon after `stopping` is set. If it returns earlier, it is done and is not restarted.
    An InputError before the first beat of its first life ends the whole command with that
    message. After any other failure, or silence, it is restarted.
    """

    settings: Settings
    rings: Rings
    loop_address: tuple[str, int]  # where adapters send native datagrams, whoever the peer is
    status_memory: SharedMemory
    restarts: int = 0
    stopping: bool = False

    @property
    def status(self) -> Status:
        return Status.from_buffer(self.status_memory.buffer)

    def beat(self, *, working: bool = True, dropped: int | None = None) -> bool:
        """Show a sign of life, and return whether to go on: `while context.beat(): ...`.

        `working=False` means alive but unable to do the job. `dropped` is a running total.
        """
        status = self.status
        status.working = working
        if dropped is not None:
            status.dropped = dropped
        status.last_beat = time.monotonic()
        return not self.stopping
