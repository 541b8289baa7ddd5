"""Sends a floor's signal over UDP, as the floor's computer would."""

import socket
import time

from bridge.floor.datagrams import pack_samples
from bridge.pacing import sleep_until
from tripcore.walk import Floats

SAMPLES = 10  # in a datagram


def play(signal: Floats, send_to: tuple[str, int], rate_hz: float = 100.0) -> None:
    start = time.monotonic()
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        for first in range(0, len(signal), SAMPLES):
            sleep_until(start + (first + SAMPLES) / rate_hz)
            sender.sendto(pack_samples(first, signal[first : first + SAMPLES]), send_to)
