"""Links footfalls into one track for each walker."""

import math
from collections import deque

from tripcore.walker.floor.footfalls import Footfall

QUICKEST, SLOWEST = 0.25, 2.0  # s from one heel strike to the next, or past a missed one
FIRST_REACH = 1.1  # m from a track's first step to its second
REACH = 0.9  # m from where a track's next step is expected; more after a second
KEPT = 10  # steps


class Tracks:
    def __init__(self) -> None:
        self.active: dict[int, deque[Footfall]] = {}  # each track's latest steps, by its number
        self._started = 0

    def link(self, step: Footfall) -> deque[Footfall]:
        """Set `step.track`, and return that track. Steps come in order of time."""
        self.active = {n: t for n, t in self.active.items() if step.time - t[-1].time < SLOWEST}
        misses = {number: _miss(track, step) for number, track in self.active.items()}
        if misses and min(misses.values()) < 1:
            step.track = min(misses, key=misses.__getitem__)
        else:
            step.track = self._started = self._started + 1
        track = self.active.setdefault(step.track, deque(maxlen=KEPT))
        track.append(step)
        return track


def _miss(track: deque[Footfall], step: Footfall) -> float:
    """How far the step is from where the track leads, as a share of what is allowed."""
    last, earlier = track[-1], track[-min(3, len(track))]
    wait = step.time - last.time
    if wait < QUICKEST:
        return math.inf
    if earlier is last:  # it has no direction yet, and gives way to a track that has
        return max(math.dist(step.place, last.place) / FIRST_REACH, 0.8)
    ahead = last.place + (last.place - earlier.place) * wait / (last.time - earlier.time)
    return math.dist(step.place, ahead) / (REACH * max(1, wait))
