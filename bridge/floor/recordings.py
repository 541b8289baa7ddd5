"""From the signals in files to each walker's sound steps."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from bridge.floor.signals import Signal, read_signals
from bridge.settings import Settings
from tripcore import InputError
from tripcore.walk import Floats
from tripcore.walker.cutting import cut_steps
from tripcore.walker.floor.gains import StripeGains
from tripcore.walker.floor.layout import Layout
from tripcore.walker.floor.reader import FloorReader
from tripcore.walker.gallery import Gallery
from tripcore.walker.steps import Steps, checked_rate

LIGHTEST_STEP = 50.0  # N, on a C3D plate; other files do not state their unit


def floor_layout(settings: Settings) -> Layout:
    return Layout(**{each.name: getattr(settings.floor, each.name) for each in fields(Layout)})


@dataclass
class Recording:
    path: Path
    person: str  # the file's label or, without one, its name
    sensor: str
    rate_hz: float
    tracks: dict[int, list[Floats]] = field(default_factory=dict)  # only a floor has several
    rejected: Counter[str] = field(default_factory=Counter)  # steps, by cause
    dead_stripes: list[str] = field(default_factory=list)
    crowded: bool = False  # several people walked at once

    @property
    def steps(self) -> list[Floats]:
        return [step for track in self.tracks.values() for step in track]

    @property
    def faults(self) -> str:
        causes = [f"{count} {cause}" for cause, count in self.rejected.items()]
        return "; ".join(causes + [f"stripe {name} is dead" for name in self.dead_stripes])

    def keep(self, track: int, step: Floats, fault: str) -> None:
        if fault:
            self.rejected[fault] += 1
        else:
            self.tracks.setdefault(track, []).append(step)


@dataclass
class RecordingReader:
    """What is given here wins over what a file says."""

    layout: Layout
    gains: StripeGains  # which go on learning from every floor recording that is read
    rate_hz: float | None = None
    sensor: str | None = None
    columns: Sequence[str] = ()

    @classmethod
    def for_gallery(cls, gallery: Gallery, settings: Settings, *given: Any) -> Self:
        """On the floor of the settings, with the gains that the gallery has learned of it."""
        layout = floor_layout(settings)
        return cls(layout, StripeGains(layout, gallery.floor_gains), *given)

    def read(self, path: Path) -> list[Recording]:
        """One recording for each run of a person's signals. Each has a sound step."""
        signals = read_signals(path, self.layout.stripes, self.columns)
        try:
            return [self._cut(path, list(own)) for _, own in groupby(signals, lambda s: s.person)]
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def _cut(self, path: Path, signals: list[Signal]) -> Recording:
        first = signals[0]
        is_floor = first.sensor == "floor"
        rate = self.rate_hz if self.rate_hz is not None else first.rate_hz
        if is_floor and abs((rate or self.layout.rate) / self.layout.rate - 1) > 0.005:
            raise InputError(
                f"it is sampled at {rate:g} Hz, but floor.rate is {self.layout.rate:g}"
            )
        if rate is None and not is_floor:
            raise InputError("it states no sampling rate and has no even times: give --rate")
        sensor = "floor" if is_floor else self.sensor or first.sensor
        rate = self.layout.rate if is_floor else checked_rate(rate)
        recording = Recording(path, first.person, sensor, rate)
        for signal in signals:
            if is_floor:
                self._cut_floor(signal.values, recording)
            else:
                _cut_forces(signal, recording)
        if not recording.tracks:
            hint = (
                "check floor.sensitivity" if is_floor else "the force never rises and falls again"
            )
            raise InputError(f"no usable steps of {first.person}: {recording.faults or hint}")
        return recording

    def _cut_floor(self, signal: Floats, recording: Recording) -> None:
        reader = FloorReader(self.layout, self.gains)
        footfalls = reader.feed(signal)
        recording.dead_stripes = reader.dead_stripes
        footfalls += reader.finish()
        earlier = max(recording.tracks, default=0)
        for step in footfalls:
            recording.keep(earlier + step.track, step.force, step.fault)
        # One walker's track may break, but the steps never go back to an earlier one.
        returns = sum(after.track < before.track for before, after in pairwise(footfalls))
        recording.crowded |= returns > max(2, 0.05 * len(footfalls))


def _cut_forces(signal: Signal, recording: Recording) -> None:
    lightest = LIGHTEST_STEP if signal.sensor == "plate" else 0.0
    with np.errstate(invalid="ignore"):
        steps, left_out = cut_steps(signal.values, recording.rate_hz, lightest)
    recording.rejected += left_out
    packed = Steps.pack(steps, recording.rate_hz)
    for number, step in enumerate(steps):
        recording.keep(1, step, packed.fault(number))
