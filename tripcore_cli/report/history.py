"""What was said during a warning, in order: each level, each foot's advice, `stop`, and the end."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tripcore import Level, Reason
from tripcore.codes import BODY_FAULTS, GROUND_FAULTS
from tripcore_cli.drawing import SIDES, advice_in_words, change_in_words

WAVERING = 0.02  # m; advice to a resting foot follows the map's noise by less than this
Change = tuple[float, ...]  # m longer, further left and higher
NO_CHANGE: Change = (0.0, 0.0, 0.0)


class Event(NamedTuple):
    now: float  # host's monotonic s
    kind: str  # caution, trip, advice, stop, stop_ends or end
    words: str
    level: Level
    resting: bool  # neither foot was swinging
    foot: int | None = None  # of advice
    change: Change | None = None


@dataclass
class History:
    events: list[Event] = field(default_factory=list)
    _level: Level = Level.CLEAR
    _stop: bool = False
    _told: list[Change] = field(default_factory=lambda: [NO_CHANGE, NO_CHANGE])
    _advised: dict[Level, list[Change]] = field(default_factory=dict)  # each foot's last
    _stopped: set[Level] = field(default_factory=set)

    def add(self, verdict: dict[str, Any], cause: Callable[[], str]) -> None:
        """A verdict of the warning, or the first after it. `cause` is asked at a new level."""
        assessment = verdict["assessment"]
        level, stop = Level(assessment["level"]), bool(assessment["stop"])
        swinging = [foot["swinging"] for foot in verdict["feet"]]

        def tell(
            kind: str, words: str, foot: int | None = None, change: Change | None = None
        ) -> None:
            self.events.append(
                Event(verdict["now"], kind, words, level, not any(swinging), foot, change)
            )

        if level < Level.CAUTION:
            faults = Reason(assessment["reasons"] & (BODY_FAULTS | GROUND_FAULTS)).in_words()
            tell("end", "; ".join([f"The level is {level.name.lower()}", *faults]))
            return
        if level != self._level:
            tell(level.name.lower(), cause() if level > self._level else "Back to caution")
        if stop != self._stop:
            tell(*(("stop", "Stop") if stop else ("stop_ends", "No longer stop")))
        for foot, advice in enumerate(assessment["advice"]):
            change = (advice["length"], advice["width"], advice["clearance"])
            if words := change_in_words(change):
                self._advised.setdefault(level, [NO_CHANGE, NO_CHANGE])[foot] = change
            if _is_news(self._told[foot], change, exactly=swinging[foot] or level != self._level):
                self._told[foot] = change
                said = f"step {words}" if words else "foot's advice ends"
                tell("advice", f"{SIDES[foot].title()} {said}", foot, change)
        if stop:
            self._stopped.add(level)
        self._level, self._stop = level, stop

    def advice(self) -> str:
        """In one line: `stop`, or each foot's last change, at the highest level that had any."""
        level = max([*self._advised, *self._stopped], default=Level.CLEAR)
        changes = self._advised.get(level, [NO_CHANGE, NO_CHANGE])
        return advice_in_words(level in self._stopped, changes)


def _is_news(told: Change, change: Change, exactly: bool) -> bool:
    before, after = change_in_words(told), change_in_words(change)
    if exactly or not before or not after:
        return before != after
    return max(abs(a - b) for a, b in zip(told, change, strict=True)) >= WAVERING
