"""Takes the samples that the relay sends."""

import math
import time
from collections.abc import Iterator

from bridge.listener import Listener
from bridge.mtw.relay import LONGEST_SILENCE, MARK, SAMPLE
from bridge.mtw.samples import Sample
from tripcore import InputError

LATEST = 1.0  # s by which a repeated or overtaken sample lags; more is the relay's clock set back


def relayed(listener: Listener) -> Iterator[Sample]:
    """Time counts from the first. That is awaited for ever; silence after it is an error."""
    first: float | None = None
    newest, deadline = [-math.inf, -math.inf], math.inf
    while (sample := listener.receive(_read, 0.2)) or time.monotonic() < deadline:
        if sample and not 0 <= newest[sample.side] - sample.t < LATEST:
            first = sample.t if first is None else first
            newest[sample.side], deadline = sample.t, time.monotonic() + LONGEST_SILENCE
            yield sample._replace(t=sample.t - first)
    raise InputError(f"the relay has sent nothing for {LONGEST_SILENCE:g} s: see what it printed")


def _read(datagram: bytes) -> Sample:
    if len(datagram) != SAMPLE.size or not datagram.startswith(MARK):
        raise InputError("what arrives is not from the relay that `tripcore mtw-relay` writes")
    _, side, t, *motion = SAMPLE.unpack(datagram)
    if side > 1 or not all(abs(value) < 1e12 for value in (t, *motion)):
        raise InputError("the relay sends impossible values, which are dropped")
    return Sample(t, side, motion[:3], motion[3:])
