"""Listens to a live floor, and says who is on it."""

import socket
from dataclasses import dataclass

import numpy as np

from bridge.address import LOOPBACK, Address, is_loopback, resolve
from bridge.floor.datagrams import unpack_samples
from bridge.floor.recordings import floor_layout
from bridge.logs import log
from bridge.settings import Settings
from tripcore import InputError
from tripcore.walk import Floats
from tripcore.walker.evidence import Match
from tripcore.walker.floor.footfalls import Footfall
from tripcore.walker.floor.gains import StripeGains
from tripcore.walker.floor.reader import FloorReader
from tripcore.walker.gallery import Gallery

SILENCE = 0.5  # s without a datagram, after which the floor is not working
STRAGGLER = 1.0  # s: samples numbered further back come from a sender that has restarted
LONGEST_GAP = 3.0  # s of lost samples that are filled in; by then every track has ended


@dataclass(frozen=True)
class Progress:
    """A walker has taken another sound step."""

    step: Footfall
    match: Match  # from the latest sound steps of their track
    alone: bool  # nobody else is walking on the floor


class LiveFloor:
    def __init__(self, settings: Settings, gallery: Gallery) -> None:
        self.layout, self._gallery = floor_layout(settings), gallery
        gallery.check_sensor("floor")
        gallery.prepare(self.layout.rate)
        self.reader = FloorReader(self.layout, StripeGains(self.layout, gallery.floor_gains))
        self.working, self.dropped = False, 0  # dropped: datagrams refused, and samples lost
        self._next: int | None = None
        self._complaints: set[str] = set()
        listen, peer = settings.floor.listen.resolved(), settings.floor.peer
        if peer is None and not is_loopback(listen.host):
            raise InputError(f"to listen on {listen}, set floor.peer to the floor's computer")
        self._peer = resolve(peer or LOOPBACK)
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        try:
            self._socket.bind(listen)
        except OSError as error:
            self.close()
            raise InputError(f"cannot listen to the floor on {listen}: {error.strerror}") from None
        self._socket.settimeout(SILENCE)
        self.address = Address(*self._socket.getsockname())

    def close(self) -> None:
        self._socket.close()

    def receive(self) -> list[Progress]:
        """Wait for one datagram, or for SILENCE."""
        try:
            datagram, (sender, _) = self._socket.recvfrom(65536)
            if sender != self._peer:
                raise InputError("floor datagrams arrive from a sender that is not floor.peer")
            steps = self._take(*unpack_samples(datagram, self.layout.stripes))
            news = [self._progress(step) for step in steps if not step.fault]
        except TimeoutError:
            self.working = False
            return []
        except InputError as error:
            self.dropped += 1
            self._complain(str(error))
            return []
        self.working = True
        for name in self.reader.dead_stripes:
            self._complain(f"floor stripe {name} is dead")
        return news

    def _take(self, first: int, samples: Floats) -> list[Footfall]:
        gap = 0 if self._next is None else first - self._next
        if -self.layout.samples(STRAGGLER) < gap < 0:
            return []
        self._next = first + len(samples)
        longest = self.layout.samples(LONGEST_GAP)
        lost = np.full((gap if 0 <= gap < longest else longest, self.layout.stripes), np.nan)
        self.dropped += len(lost)
        return self.reader.feed(np.vstack([lost, samples]))

    def _progress(self, step: Footfall) -> Progress:
        tracks = self.reader.tracks.active
        sound = [each.force for each in tracks.get(step.track, [step]) if not each.fault]
        alone = all(number == step.track or len(track) < 2 for number, track in tracks.items())
        return Progress(step, self._gallery.identify(sound, self.layout.rate), alone)

    def _complain(self, message: str) -> None:
        if message not in self._complaints and len(self._complaints) < 20:
            self._complaints.add(message)
            log.warning("%s", message)
