"""The floor's signal in, footfalls out: the same for a file and for a live floor."""

import numpy as np
from numpy.typing import ArrayLike

from tripcore.errors import InputError
from tripcore.walk import Floats
from tripcore.walker.floor.footfalls import LONGEST, Footfall, assemble
from tripcore.walker.floor.gains import StripeGains
from tripcore.walker.floor.layout import Layout
from tripcore.walker.floor.pairing import LEAD, stripes_under_foot
from tripcore.walker.floor.stripes import StripeFilter
from tripcore.walker.floor.tracks import Tracks
from tripcore.walker.steps import Steps

BLOCK = 1000  # samples filtered at a time, which bounds the memory
WILD = 1e5  # N: a sample beyond this is taken as lost


class FloorReader:
    """Gives each footfall 1.9 s after its heel strike, however the signal is divided up."""

    def __init__(self, layout: Layout, gains: StripeGains | None = None) -> None:
        self.layout, self.gains, self.tracks = layout, gains or StripeGains(layout), Tracks()
        self._filter = StripeFilter(layout)
        self._lead, self._span = layout.samples(LEAD), layout.samples(LONGEST + 2 * LEAD)
        # The latest samples' changes (NaN where there was no signal), loads and onsets.
        self._held = np.zeros((3, 0, layout.stripes))
        self._first = 0  # the number of the first of them
        self._taken = np.zeros(layout.stripes)  # s until which a stripe is a known footfall's

    @property
    def dead_stripes(self) -> list[str]:
        return [
            self.layout.stripe_name(int(stripe)) for stripe in np.flatnonzero(self._filter.dead)
        ]

    def feed(self, signal: ArrayLike) -> list[Footfall]:
        """`signal` is (samples, stripes), with NaN where samples were lost."""
        signal = np.asarray(signal)
        if signal.shape[1:] != (self.layout.stripes,) or signal.dtype.kind not in "fiu":
            raise InputError(
                f"the floor has {self.layout.stripes} stripes, but the signal has shape "
                f"{signal.shape}: set floor.x_stripes and floor.y_stripes"
            )
        found = []
        for start in range(0, len(signal), BLOCK):
            block = np.array(signal[start : start + BLOCK], float, order="C")
            lost = ~(abs(block) < WILD * self.layout.sensitivity)
            block[lost] = np.nan
            changes, loads, onsets = self._filter.feed(block)
            changes[lost] = np.nan
            held = np.concatenate([self._held, [changes, loads, onsets]], axis=1)
            ready = max(0, held.shape[1] - self._span)
            for at, stripe in np.argwhere(held[2, self._lead : self._lead + ready]).tolist():
                time = (self._first + at + self._lead) / self.layout.rate
                if time > self._taken[stripe]:
                    found += self._footfall(stripe, time, held[:, at : at + self._span])
            self._held, self._first = held[:, ready:], self._first + ready
        return found

    def finish(self) -> list[Footfall]:
        """The footfalls still held back when a recording ends."""
        return self.feed(np.full((self._span, self.layout.stripes), np.nan))

    def _footfall(self, seed: int, time: float, held: Floats) -> list[Footfall]:
        changes, loads = held[:2] / self.gains.of_stripes
        lost = np.isnan(changes)
        changes[lost] = 0
        feet = stripes_under_foot(self.layout, seed, changes, loads)
        step = assemble(self.layout, self.gains, feet, time, changes, loads) if feet else None
        if step is None:
            return []
        known = [track[-1] for track in self.tracks.active.values()]
        if any(_is_same(step, other) for other in known):
            return []
        self._taken[step.stripes] = np.maximum(
            self._taken[step.stripes], time + step.duration - LEAD
        )
        if lost[: len(step.force), step.stripes].any():
            step.fault = "with samples missing"
        step.fault = step.fault or Steps.pack([step.force], self.layout.rate).fault(0)
        track = self.tracks.link(step)
        if len(track) > 2 and not (step.fault or track[-3].fault):
            ratio = step.force.max() / track[-3].force.max()
            self.gains.compare_places(step.place - track[-3].place, ratio)
        return [step]


def _is_same(step: Footfall, earlier: Footfall) -> bool:
    """A second sighting, from a stripe that the foot reached late."""
    ends_with_it = step.time + step.duration < earlier.time + earlier.duration + LEAD
    return ends_with_it and float(np.hypot(*(step.place - earlier.place))) < 0.4
