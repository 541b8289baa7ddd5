"""A network link with seeded faults. It reads no clock, so it also runs faster than real time."""

import heapq
import itertools
import math
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tripcore import InputError


@dataclass(frozen=True)
class Faults:
    """Times are in seconds. Chances are for each datagram, from 0 to 1."""

    loss: float = 0
    delay: float = 0
    jitter: float = 0  # a further delay, even from 0 to this
    reordering: float = 0  # chance of being held back while later datagrams pass
    duplicates: float = 0
    bursts: float = 0  # chance that the link stalls, and then delivers its queue at once
    hold: float = 0.05  # how long a held datagram, or a stalled link, waits
    drift: float = 0  # the receiver's clock gains this many seconds a second

    def __post_init__(self) -> None:
        for name in ("loss", "reordering", "duplicates", "bursts"):
            if not 0 <= getattr(self, name) <= 1:
                raise InputError(f"{name} is a chance from 0 to 1, not {getattr(self, name)}")
        for name in ("delay", "jitter", "hold"):
            if not 0 <= getattr(self, name) < math.inf:
                raise InputError(f"{name} is a time of 0 s or more, not {getattr(self, name)}")
        if not -1 < self.drift < math.inf:
            raise InputError(f"drift must be above -1, not {self.drift}")


class FaultyLink:
    """Both ends' clocks start at 0."""

    def __init__(self, faults: Faults, seed: int = 0) -> None:
        self._faults = faults
        self._random = random.Random(seed)
        self._queue: list[tuple[float, int, bytes]] = []
        self._order = itertools.count()
        self._stalled_until = -math.inf

    def on_receiver_clock(self, sent: float) -> float:
        return sent * (1 + self._faults.drift)

    def send(self, sent: float, datagram: bytes) -> None:
        """`sent` is on the sender's clock."""
        faults, chance = self._faults, self._random.random
        now = self.on_receiver_clock(sent)
        if now >= self._stalled_until and chance() < faults.bursts:
            self._stalled_until = now + faults.hold
        if chance() < faults.loss:
            return
        for _ in range(2 if chance() < faults.duplicates else 1):
            arrival = max(now, self._stalled_until) + faults.delay + faults.jitter * chance()
            if chance() < faults.reordering:
                arrival += faults.hold
            heapq.heappush(self._queue, (arrival, next(self._order), datagram))

    def arrivals(self, until: float = math.inf) -> Iterator[tuple[float, bytes]]:
        """Take what arrives up to `until` on the receiver's clock, each with its time."""
        while self._queue and self._queue[0][0] <= until:
            arrival, _, datagram = heapq.heappop(self._queue)
            yield arrival, datagram

    def carry(self, stream: Iterable[tuple[float, bytes]]) -> Iterator[tuple[float, bytes]]:
        """A whole stream of (time sent, datagram) as (time of arrival, datagram)."""
        for sent, datagram in stream:
            yield from self.arrivals(self.on_receiver_clock(sent))
            self.send(sent, datagram)
        yield from self.arrivals()
