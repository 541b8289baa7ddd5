"""The report's numbers. Metres and seconds."""

from datetime import datetime
from typing import Any

import numpy as np

from firmware_sim.landings import LEADS, mean_of, score, true_landings
from tripcore import Level, Reason, Walk
from tripcore.codes import BODY_FAULTS, GROUND_FAULTS
from tripcore_cli.drawing import SIDES, hazard_in_words
from tripcore_cli.report.timeline import Timeline

SLOT = 1 / 60
LONGEST_STRIDE = 2.5  # s; after that the walker stood, or the feed broke
_BAD_SAMPLE = Reason(2 * Reason.FEED_UNITS - 1)  # stale, frozen, implausible or not metres
_FAULTS = list(BODY_FAULTS | GROUND_FAULTS)


def clock_time(timeline: Timeline, now: float) -> datetime:
    """In this computer's time zone."""
    return datetime.fromtimestamp(timeline.recording.header.epoch + now).astimezone()


def _gait(timeline: Timeline) -> dict[str, Any]:
    """From the recorded feet, with hindsight, by code that the predictor does not share."""
    taken = np.nan_to_num(timeline.taken, nan=-np.inf)
    rows = np.flatnonzero(np.append(False, taken[1:] > np.maximum.accumulate(taken)[:-1]))
    verdicts, ankles = timeline.verdicts[rows], timeline.ankles[rows]
    ankles[verdicts["assessment"]["reasons"] & _BAD_SAMPLE != 0] = np.nan
    if np.isfinite(ankles).all(axis=(1, 2)).sum() < 120:
        return {"steps": 0, "strides": {}, "landings": []}
    walk = Walk(taken[rows], ankles[:, 0], ankles[:, 1])
    landings = true_landings(walk)
    strides = {}
    for foot, side in enumerate(SIDES):
        own = landings[landings["foot"] == foot]
        seconds = np.diff(own["time"])
        metres = np.hypot(*np.diff(own["spot"][:, :2], axis=0).T)[seconds < LONGEST_STRIDE]
        seconds = seconds[seconds < LONGEST_STRIDE]
        if len(seconds):
            strides[side] = {
                "count": len(seconds),
                "length": metres.mean(),
                "length_sd": metres.std(),
                "duration": seconds.mean(),
                "duration_sd": seconds.std(),
                "speed": metres.sum() / seconds.sum(),
                "steps_per_minute": 120 / seconds.mean(),
            }
    errors = []
    for lead in LEADS:
        scores = score(walk, verdicts, lead, landings)
        if count := int(np.isfinite(scores["error"]).sum()):
            means = {name: mean_of(scores[name]) for name in ("error", "inside", "time_error")}
            errors.append({"lead": lead, "count": count, **means})
    return {"steps": len(landings), "strides": strides, "landings": errors}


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
        "warnings": [
            {
                "time": clock_time(timeline, episode.start).isoformat(timespec="milliseconds"),
                "at": episode.start - timeline.now[0],
                "seconds": episode.end - episode.start + SLOT,
                "level": Level(episode.assessment["level"]).name.lower(),
                "cause": hazard_in_words(episode.assessment),
                "advice": episode.advice,
            }
            for episode in timeline.warnings
        ],
        "marks": [{"at": now - timeline.now[0], "label": label} for now, label in timeline.marks],
        "latency": dict(zip(("median", "p99", "worst"), percentiles, strict=False)),
        "missed_slots": int(timeline.health.get("missed_slots", 0)),
        "rejected_datagrams": int(timeline.health.get("rejected", 0)),
        **_gait(timeline),
    }
