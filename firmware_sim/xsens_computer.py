"""The Xsens computer: plays a walk in real time, as native feet or as MVN's stream."""

import math
import socket
import time
from collections.abc import Callable, Iterator

import numpy as np

from bridge.pacing import sleep_until
from bridge.wire.messages import OPTIONAL_BODY_FIELDS, pack_feet
from firmware_sim.faulty_link import Faults, FaultyLink
from firmware_sim.mvn_stream import MvnStream
from firmware_sim.walks import with_full_body
from tripcore import Walk
from tripcore.walk import Floats

Sample = dict[str, Floats]  # one row of a Walk's positions and rotations, under the same names
Bend = Callable[[float, Sample], Sample]

_FIELDS = ("left_ankle", "right_ankle", "left_heel", "right_heel", *OPTIONAL_BODY_FIELDS)


def samples(walk: Walk) -> Iterator[tuple[float, Sample]]:
    series = {name: rows for name in _FIELDS if (rows := getattr(walk, name)) is not None}
    for index, t in enumerate(walk.t.tolist()):
        yield t, {name: rows[index] for name, rows in series.items()}


def datagrams(sequence: int, t: float, sample: Sample, mvn: MvnStream | None = None) -> list[bytes]:
    """What is sent for one sample: nothing, in a gap of the recording."""
    needed = ["left_ankle", "right_ankle", *(OPTIONAL_BODY_FIELDS if mvn else ())]
    if not all(np.isfinite(sample[name]).all() for name in needed):
        return []
    if mvn:
        return mvn.datagrams(sequence, t, sample)
    left, right = sample["left_ankle"], sample["right_ankle"]
    optional = {name: sample.get(name) for name in OPTIONAL_BODY_FIELDS}
    return [pack_feet(sequence, t, left, right, big_endian=False, **optional)]


def play(
    walk: Walk,
    send_to: tuple[str, int],
    *,
    start: float | None = None,
    mvn: MvnStream | None = None,
    bend: Bend = lambda t, sample: sample,
    link: FaultyLink | None = None,
    go_on: Callable[[], bool] = lambda: True,
) -> None:
    """Send each sample at its time, stamped with the walk's own `t`, until the walk ends.

    The first is due at `start` on time.monotonic(), by default now. `go_on` and then `bend` are
    called as each sample falls due.
    """
    walk = with_full_body(walk) if mvn else walk
    link = link or FaultyLink(Faults())
    zero = time.monotonic() if start is None else start

    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:

        def deliver(until: float) -> None:
            for arrival, datagram in link.arrivals(until):
                sleep_until(zero + arrival)
                sender.sendto(datagram, send_to)

        for sequence, (t, sample) in enumerate(samples(walk)):
            elapsed = t - float(walk.t[0])
            due = link.on_receiver_clock(elapsed)
            deliver(due)
            sleep_until(zero + due)
            if not go_on():
                return
            for datagram in datagrams(sequence, t, bend(t, sample), mvn):
                link.send(elapsed, datagram)
        deliver(math.inf)
