"""The NDI adapter's process: `forward` turns RTC3D frames into native markers messages."""

import itertools
import socket
import time
from collections.abc import Iterator, Sequence
from contextlib import closing

from bridge.children.context import Context
from bridge.logs import log
from bridge.ndi.client import Client
from bridge.ndi.rtc3d import Frame
from bridge.wire.messages import pack_markers
from tripcore import InputError

RETRY = 0.5  # s between connections


def forward(context: Context, server: tuple[str, int], markers: Sequence[int] = (1, 2, 3)) -> None:
    """`markers` are the numbers of the camera's three among the server's, counted from 1."""
    sequence, complaint = itertools.count(), ""
    rows = [number - 1 for number in markers]
    with socket.socket(type=socket.SOCK_DGRAM) as out:
        while context.beat(working=False):
            try:
                for frame in _frames(context, server):
                    if len(frame.markers) < max(markers):
                        raise InputError(
                            f"it has {len(frame.markers)}, so no number {max(markers)}"
                        )
                    message = pack_markers(next(sequence), frame.time, frame.markers[rows])
                    out.sendto(message, context.loop_address)
                    complaint = ""
            except (OSError, InputError) as error:
                if str(error) != complaint:
                    log.warning("no markers from the NDI server at %s:%d: %s", *server, error)
                complaint = str(error)
                time.sleep(RETRY)


def _frames(context: Context, server: tuple[str, int]) -> Iterator[Frame]:
    with closing(Client(server)) as client:
        frames: list[Frame] = []
        while context.beat(working=bool(frames)):
            yield from (frames := client.receive())
