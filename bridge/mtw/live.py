"""Takes the samples that the relay sends."""

import math
import socket
import time
from collections.abc import Iterator
from functools import cache

from bridge.logs import log
from bridge.mtw.relay import LONGEST_SILENCE, MARK, SAMPLE
from bridge.mtw.samples import Sample
from tripcore import InputError

LATEST = 1.0  # s by which a repeated or overtaken sample lags; more is the relay's clock set back


def relayed(listener: socket.socket, peer: str) -> Iterator[Sample]:
    """Time counts from the first. That is awaited for ever; silence after it is an error."""
    warn_once = cache(log.warning)
    listener.settimeout(0.2)  # on Windows, Ctrl-C does not interrupt a wait
    first: float | None = None
    newest, deadline = [-math.inf, -math.inf], math.inf
    while time.monotonic() < deadline:
        try:
            datagram, (sender, _) = listener.recvfrom(2**16)
        except TimeoutError:
            continue
        if sender != peer:
            warn_once(f"ignoring a sender that is not {peer}: name the relay's host with --peer")
        elif (sample := _read(datagram)) is None:
            warn_once("ignoring what is no sample: take the relay from `tripcore mtw-relay`")
        elif not 0 <= newest[sample.side] - sample.t < LATEST:
            first = sample.t if first is None else first
            newest[sample.side], deadline = sample.t, time.monotonic() + LONGEST_SILENCE
            yield sample._replace(t=sample.t - first)
    raise InputError(f"the relay has sent nothing for {LONGEST_SILENCE:g} s: see what it printed")


def _read(datagram: bytes) -> Sample | None:
    if len(datagram) != SAMPLE.size:
        return None
    mark, side, t, *motion = SAMPLE.unpack(datagram)
    sound = mark == MARK and side < 2 and all(abs(value) < 1e12 for value in (t, *motion))
    return Sample(t, side, motion[:3], motion[3:]) if sound else None
