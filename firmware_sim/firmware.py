"""The exoskeleton's firmware: reads verdicts from a socket, under the fail-safe rules."""

import socket
import time
from collections.abc import Iterator

from bridge.address import LOOPBACK, Address
from bridge.wire.receiver import Reading, Receiver

MAX_DRAIN = 1000  # datagrams in one poll: more than a socket's queue holds


class Firmware:
    def __init__(
        self, listen: tuple[str, int] = (LOOPBACK, 0), *, accept_simulated: bool = False
    ) -> None:
        self._receiver = Receiver(accept_simulated=accept_simulated)
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.bind(listen)
        self.socket.setblocking(False)
        self.address = Address(*self.socket.getsockname())

    def poll(self, feet_time: float | None = None) -> Reading:
        """What holds now. It never waits; call it at least every 100 ms."""
        return self._receiver.update(time.monotonic(), self._drain(), feet_time)

    def close(self) -> None:
        self.socket.close()

    def _drain(self) -> Iterator[bytes]:
        for _ in range(MAX_DRAIN):
            try:
                yield self.socket.recv(65536)
            except BlockingIOError:
                return
