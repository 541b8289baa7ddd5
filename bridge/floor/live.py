"""Listens to a live floor, and says who is on it."""

import math
import time
from collections import deque
from dataclasses import dataclass

import numpy as np

from bridge.floor.datagrams import unpack_samples
from bridge.floor.recordings import floor_layout
from bridge.listener import Listener
from bridge.settings import Settings
from tripcore.walk import Floats
from tripcore.walker.evidence import Match
from tripcore.walker.floor.footfalls import Footfall
from tripcore.walker.floor.gains import StripeGains
from tripcore.walker.floor.reader import FloorReader
from tripcore.walker.gallery import Gallery

SILENCE = 0.5  # s without a datagram, after which the floor is not working
STRAGGLER = 1.0  # s: samples numbered further back come from a sender that has restarted
LONGEST_GAP = 3.0  # s of lost samples that are filled in; by then every track has ended
ONSET_DELAY = 0.065  # s from a heel strike to the onset that the stripes' filter finds
CLOCK_MEMORY = 1.0  # s of datagrams, of which the promptest ties the floor's clock to the host's


@dataclass(frozen=True)
class Progress:
    """A walker has taken another sound step."""

    step: Footfall
    match: Match  # from the latest sound steps of their track
    struck: float  # its heel strike, on the host's monotonic clock


class LiveFloor:
    def __init__(self, settings: Settings, gallery: Gallery) -> None:
        self.layout, self._gallery = floor_layout(settings), gallery
        gallery.check_sensor("floor")
        gallery.prepare(self.layout.rate)
        self.reader = FloorReader(self.layout, StripeGains(self.layout, gallery.floor_gains))
        self._next: int | None = None  # the number of the sample that is due
        self._lost, self._heard_at = 0, -math.inf
        self._fed = 0  # samples, with those filled in
        self._offsets: deque[tuple[float, float]] = deque()  # arrival; that less the floor's time
        floor = settings.floor
        self._listener = Listener("the floor's signal", floor.listen, floor.peer, "floor.peer")
        self.address = self._listener.address

    @property
    def working(self) -> bool:
        return time.monotonic() - self._heard_at < SILENCE

    @property
    def dropped(self) -> int:
        """Datagrams refused, and samples lost."""
        return self._listener.refused + self._lost

    def close(self) -> None:
        self._listener.close()

    def receive(self) -> list[Progress]:
        """Wait for one datagram, or for SILENCE."""
        return self._listener.receive(self._read, SILENCE) or []

    def _read(self, datagram: bytes) -> list[Progress]:
        first, samples = unpack_samples(datagram, self.layout.stripes)
        self._heard_at = time.monotonic()
        steps = self._take(first, samples)
        for name in self.reader.dead_stripes:
            self._listener.complain(f"floor stripe {name} is dead")
        return [self._progress(step) for step in steps if not step.fault]

    def _take(self, first: int, samples: Floats) -> list[Footfall]:
        gap = 0 if self._next is None else first - self._next
        if -self.layout.samples(STRAGGLER) < gap < 0:
            return []
        self._next = first + len(samples)
        longest = self.layout.samples(LONGEST_GAP)
        lost = np.full((gap if 0 <= gap < longest else longest, self.layout.stripes), np.nan)
        self._lost += len(lost)
        self._fed += len(lost) + len(samples)
        self._offsets.append((self._heard_at, self._heard_at - self._fed / self.layout.rate))
        while self._offsets[0][0] < self._heard_at - CLOCK_MEMORY:
            self._offsets.popleft()
        return self.reader.feed(np.vstack([lost, samples]))

    def _progress(self, step: Footfall) -> Progress:
        tracks = self.reader.tracks.active
        sound = [each.force for each in tracks.get(step.track, [step]) if not each.fault]
        struck = step.time - ONSET_DELAY + min(offset for _, offset in self._offsets)
        return Progress(step, self._gallery.identify(sound, self.layout.rate), struck)
