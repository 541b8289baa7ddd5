"""The report's numbers. Metres and seconds."""

from datetime import datetime
from typing import Any

import numpy as np

from tripcore import Level, Reason
from tripcore.codes import BODY_FAULTS, GROUND_FAULTS
from tripcore_cli.drawing import SIDES
from tripcore_cli.report.gait import gait_figures
from tripcore_cli.report.ground import ground_stretches
from tripcore_cli.report.history import Event
from tripcore_cli.report.timeline import Episode, Timeline

SLOT = 1 / 60
_FAULTS = list(BODY_FAULTS | GROUND_FAULTS)


def clock_time(timeline: Timeline, now: float) -> datetime:
    """In this computer's time zone."""
    return datetime.fromtimestamp(timeline.recording.header.epoch + now).astimezone()


def _when(timeline: Timeline, now: float) -> dict[str, Any]:
    time = clock_time(timeline, now).isoformat(timespec="milliseconds")
    return {"time": time, "at": now - timeline.now[0]}


def _event(timeline: Timeline, event: Event) -> dict[str, Any]:
    told = {
        **_when(timeline, event.now),
        "event": event.kind,
        "words": event.words,
        "level": event.level.name.lower(),
        "resting": event.resting,
    }
    if event.foot is not None and event.change is not None:
        told["foot"] = SIDES[event.foot]
        told |= zip(("length", "width", "clearance"), event.change, strict=True)
    return told


def _warning(timeline: Timeline, episode: Episode) -> dict[str, Any]:
    events = [_event(timeline, event) for event in episode.history.events]
    level = episode.level.name.lower()
    highest = next(event for event in events if event["event"] == level)
    return {
        **_when(timeline, episode.start),
        "seconds": episode.end - episode.start + SLOT,
        "level": level,
        "level_time": highest["time"],
        "level_at": highest["at"],
        "cause": highest["words"],
        "advice": episode.history.advice(),
        "events": events,
    }


def summarise(timeline: Timeline) -> dict[str, Any]:
    assessment = timeline.verdicts["assessment"]
    levels, reasons = assessment["level"], assessment["reasons"]
    unknown = reasons[levels == Level.UNKNOWN]
    latency = timeline.latency[np.isfinite(timeline.latency)]
    percentiles = np.percentile(latency, [50, 99, 100]) if len(latency) else ()
    return {
        "start": clock_time(timeline, timeline.now[0]).isoformat(timespec="seconds"),
        "seconds": timeline.now[-1] - timeline.now[0],
        "verdicts": len(levels),
        "simulated": bool((reasons & Reason.SIMULATED).any()),
        "problems": timeline.recording.problems,
        "seconds_at": {level.name.lower(): (levels == level).sum() * SLOT for level in Level},
        "seconds_unknown_because": {
            fault.in_words()[0]: count * SLOT
            for fault in _FAULTS
            if (count := np.count_nonzero(unknown & fault))
        },
        "warnings": [_warning(timeline, episode) for episode in timeline.warnings],
        "ground": ground_stretches(timeline),
        "marks": [{"at": now - timeline.now[0], "label": label} for now, label in timeline.marks],
        "latency": dict(zip(("median", "p99", "worst"), percentiles, strict=False)),
        "missed_slots": int(timeline.health.get("missed_slots", 0)),
        "rejected_datagrams": int(timeline.health.get("rejected", 0)),
        **gait_figures(timeline),
    }
