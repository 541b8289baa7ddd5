"""Sends tracked feet to the loop as native messages."""

import socket
import time
from collections.abc import Iterable, Iterator

from bridge.address import Address
from bridge.logs import log
from bridge.mtw.samples import Feet
from bridge.pacing import sleep_until
from bridge.wire.messages import pack_feet


def paced(feet: Iterable[Feet]) -> Iterator[Feet]:
    """A recording at its own pace."""
    zero = None
    for t, ankles in feet:
        zero = time.monotonic() - t if zero is None else zero
        sleep_until(zero + t)
        yield t, ankles


def send_feet(feet: Iterable[Feet], to: Address) -> None:
    """Nothing is sent while the feet are not tracked, so the loop then answers `unknown`."""
    tracking, target = False, to.resolved()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        for sequence, (t, ankles) in enumerate(feet):
            if ankles is not None:
                sender.sendto(pack_feet(sequence, t, *ankles), target)
            if ankles is not None and not tracking:
                log.info("tracking both feet, and sending them to %s", to)
            elif ankles is None and tracking:
                log.warning("lost track of the feet: two strides straight ahead regain it")
            tracking = ankles is not None
