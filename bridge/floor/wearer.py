"""Which steps on the floor are the wearer's: those that fall when the feed's feet land."""

from collections import deque
from typing import Any

import numpy as np

from tripcore.walk import Floats

KEPT = 12  # steps
FEWEST_MATCHED = 10  # of those; with fewer, another walker keeps time too often by chance
EARLIEST, LATEST = -0.10, 0.15  # s from the floor's heel strike to the feed's landing
TOLERANCE = 0.04  # s by which that lag may differ from one step to another
SETTLING = 0.25  # s within which a foot's landings are one
MEMORY = 60.0  # s: long enough for slow steps with pauses, too short to change wearers


class WearerSteps:
    """Times are on the host's monotonic clock."""

    def __init__(self) -> None:
        self._taken = 0.0  # of the newest sample
        self._swinging = [False, False]
        self._landings: tuple[deque[float], deque[float]] = deque(maxlen=100), deque(maxlen=100)
        self._steps: deque[tuple[float, Floats]] = deque(maxlen=KEPT)

    def add_record(self, topic: str, fields: dict[str, Any]) -> None:
        """Takes the loop's journal, in order."""
        if topic == "body":
            self._taken = fields["taken"]
        elif topic == "verdict":
            swinging = [bool(foot["swinging"]) for foot in fields["feet"]]
            for landings, was, now in zip(self._landings, self._swinging, swinging, strict=True):
                if was and not now and not (landings and self._taken - landings[-1] < SETTLING):
                    landings.append(self._taken)
            self._swinging = swinging

    def add_step(self, struck: float, force: Floats) -> list[Floats]:
        """The wearer's latest steps, or none unless nearly all on the floor are theirs."""
        self._steps.append((struck, force))
        while self._steps[0][0] < struck - MEMORY:
            self._steps.popleft()
        strikes, forces = zip(*self._steps, strict=True)
        landings = np.sort([*self._landings[0], *self._landings[1]])
        return [forces[step] for step in _matched(np.array(strikes), landings)]


def _matched(strikes: Floats, landings: Floats) -> list[int]:
    """The strikes that have a landing each, all at much the same lag."""
    if len(landings) < FEWEST_MATCHED:
        return []
    nearest = abs(landings - strikes[:, None] - (EARLIEST + LATEST) / 2).argmin(axis=1)
    lags = landings[nearest] - strikes
    lag = np.median(lags)
    # Of two walkers who share a landing, either could be the wearer.
    unshared = np.bincount(nearest)[nearest] == 1
    matched = np.flatnonzero(unshared & (abs(lags - lag) <= TOLERANCE))
    if len(matched) < FEWEST_MATCHED or not EARLIEST <= lag <= LATEST:
        return []
    return [int(step) for step in matched]
