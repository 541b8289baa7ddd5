"""The UDP port of an adapter. It believes one sender, and names each mistake once."""

import socket
from collections.abc import Callable
from typing import TypeVar

from bridge.address import LOOPBACK, Address, is_loopback, resolve
from bridge.logs import log
from tripcore.errors import InputError

MOST_COMPLAINTS = 20  # a message may quote a datagram, so there is no end of different ones
Item = TypeVar("Item")


class Listener:
    """`what` arrives at `listen` from `peer`, which the user names with `peer_setting`."""

    def __init__(self, what: str, listen: Address, peer: str | None, peer_setting: str) -> None:
        if peer is None and not is_loopback(listen.host):
            raise InputError(f"to listen for {what} on {listen}, set {peer_setting} to its sender")
        self.refused = 0  # datagrams
        self._peer = resolve(peer or LOOPBACK)
        self._wrong_sender = f"{what} arrives, but not from {self._peer}: set {peer_setting}"
        self._complaints: set[str] = set()
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        try:
            self._socket.bind(listen)
        except OSError as error:
            self.close()
            raise InputError(f"cannot listen for {what} on {listen}: {error.strerror}") from error
        self.address = Address(*self._socket.getsockname())

    def receive(self, read: Callable[[bytes], Item], seconds: float) -> Item | None:
        """What `read` makes of the next datagram; None if none comes, or it is refused."""
        self._socket.settimeout(seconds)
        try:
            datagram, (sender, _) = self._socket.recvfrom(65536)
            if sender != self._peer:
                raise InputError(self._wrong_sender)
            return read(datagram)
        except TimeoutError:
            return None
        except InputError as mistake:
            self.refused += 1
            self.complain(str(mistake))
            return None

    def complain(self, message: str) -> None:
        if message not in self._complaints and len(self._complaints) < MOST_COMPLAINTS:
            self._complaints.add(message)
            log.warning("%s", message)

    def close(self) -> None:
        self._socket.close()
