"""Runs a recording through the core again."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import orjson

from bridge.recording.reader import Record, Recording
from bridge.rings.journal import Snapshot
from tripcore import Controller, InputError, Level
from tripcore.controller.records import KINDS, apply_record, ground_state_of

MAX_SPANS = 1000
_EVENTS = frozenset(KINDS.values())


def replay(
    recording: Recording, controller: Controller
) -> Iterator[tuple[Record, dict[str, Any] | None]]:
    """Each record once it is applied and, beside a recorded verdict, the one given now."""
    for record in recording:
        verdict = None
        if record.topic in _EVENTS:
            try:
                verdict = apply_record(controller, *record)
            except (TypeError, ValueError, LookupError, OverflowError) as error:
                raise InputError(
                    f"{recording.path} has a damaged {record.topic} record at "
                    f"{recording.seconds:.2f} s: {error}"
                ) from error
        yield record, verdict


def snapshot_of(controller: Controller, now: float) -> Snapshot:
    """What the live loop would have published at this point of a replay."""
    terrain = controller.terrain
    return Snapshot(now, *ground_state_of(controller), terrain.first, terrain.state, terrain.top_mm)


def _text(verdict: dict[str, Any]) -> bytes:
    """For comparing: as a number, NaN differs even from itself."""
    return orjson.dumps(verdict, option=orjson.OPT_SORT_KEYS)


@dataclass
class Span:
    """Seconds into the recording during which the replay gave another level."""

    start: float
    end: float
    recorded: str
    replayed: str


@dataclass
class Comparison:
    verdicts: int = 0
    different: int = 0  # in any field
    first_difference: float | None = None
    other_level: int = 0
    spans: list[Span] = field(default_factory=list)  # the first MAX_SPANS

    def __post_init__(self) -> None:
        self._levels = (0, 0)

    def add(self, seconds: float, recorded: dict[str, Any], replayed: dict[str, Any]) -> None:
        self.verdicts += 1
        if _text({name: recorded.get(name) for name in replayed}) != _text(replayed):
            self.different += 1
            if self.first_difference is None:
                self.first_difference = seconds
        levels = (recorded["assessment"]["level"], replayed["assessment"]["level"])
        if levels[0] != levels[1]:
            self.other_level += 1
            if len(self.spans) < MAX_SPANS:
                if levels != self._levels:
                    names = (Level(level).name.lower() for level in levels)
                    self.spans.append(Span(seconds, seconds, *names))
                self.spans[-1].end = seconds
        self._levels = levels
