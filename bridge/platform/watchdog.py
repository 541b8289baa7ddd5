"""Tells systemd how the service is doing, as sd_notify(3) lays down."""

import os
import socket
import sys
from contextlib import suppress


def notify(state: str) -> None:
    """Does nothing unless systemd listens. A lost message is left for its watchdog to notice."""
    if sys.platform == "linux" and (address := os.environ.get("NOTIFY_SOCKET")):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender, suppress(OSError):
            sender.setblocking(False)
            sender.sendto(state.encode(), "\0" + address[1:] if address[0] == "@" else address)
