"""The report as HTML. Text reaches the page only through `_tag`, which escapes it."""

import base64
import json
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from typing import Any

from tripcore_cli.output import with_progress
from tripcore_cli.report import pictures
from tripcore_cli.report.timeline import MAX_PICTURES, Timeline

START = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="generator" content="tripcore report">
"""
KEPT = 3  # events shown from each end of a long pause
_HEAD = """<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1000px; margin: 2em auto; padding: 0 1em }
img { max-width: 100%; display: block }
table { border-collapse: collapse; margin: .8em 0 }
td, th { padding: .2em 1.6em .2em 0; text-align: left; border-bottom: 1px solid #ddd }
h2 { margin-top: 1.6em } h3 { margin: 1.4em 0 0 } p { margin: .4em 0 }
aside { background: #fff3c4; padding: .5em .8em; margin: .5em 0 }
</style>
"""


def _tag(name: str, text: object) -> str:
    return f"<{name}>{escape(str(text))}</{name}>\n"


def _image(png: bytes, description: str) -> str:
    source = base64.b64encode(png).decode()
    return f'<img alt="{escape(description)}" src="data:image/png;base64,{source}">\n'


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["".join(_tag("td", cell) for cell in row) for row in rows]
    if not lines:
        return _tag("p", "None.")
    return (
        "<table><tr>" + "<tr>".join(["".join(_tag("th", h) for h in header), *lines]) + "</table>"
    )


def _overview(timeline: Timeline, summary: dict[str, Any]) -> Iterator[str]:
    yield _tag("h1", timeline.recording.path.name)
    yield _tag(
        "p",
        f"{summary['seconds']:.1f} s from {summary['start'].replace('T', ' ')}. "
        f"Steps: {summary['steps']}. Warnings: {len(summary['warnings'])}.",
    )
    if summary["simulated"]:
        yield _tag("aside", "The camera was simulated or played from a file.")
    for problem in summary["problems"]:
        yield _tag("aside", f"Incomplete: {problem}.")
    yield _image(pictures.levels_picture(timeline), "The level over time")
    total = sum(summary["seconds_at"].values())
    rows = [(name, f"{s:.1f}", f"{s / total:.1%}") for name, s in summary["seconds_at"].items()]
    yield _table(("level", "seconds", "share"), rows)
    if summary["marks"]:
        rows_of_marks = [(f"{mark['at']:.2f}", f"{mark['label']:g}") for mark in summary["marks"]]
        yield _table(("marked at, s", "label"), rows_of_marks)


def _heading(warning: dict[str, Any]) -> str:
    first = warning["events"][0]["level"]
    levels = f"{first} at {warning['at']:.1f} s"
    if warning["level"] != first:
        levels += f", {warning['level']} at {warning['level_at']:.1f} s"
    return f"{warning['time'][11:21]}: {levels}; warned for {warning['seconds']:.2f} s"


def event_rows(events: Iterable[dict[str, Any]]) -> Iterator[tuple[str, str, str]]:
    """When, the level and what was said. A pause may be any length, so its middle is one row."""
    for (resting, level), group in groupby(events, lambda e: (e["resting"], e["level"])):
        rows = [(f"{event['at']:.2f}", level, event["words"]) for event in group]
        if resting and len(middle := rows[KEPT:-KEPT]) > 1:
            words = f"{len(middle)} more changes while both feet rested; --json lists them"
            rows[KEPT:-KEPT] = [(f"{middle[0][0]} to {middle[-1][0]}", level, words)]
        yield from rows


def _warnings(timeline: Timeline, summary: dict[str, Any]) -> Iterator[str]:
    yield _tag("h2", "Warnings")
    yield _tag(
        "p",
        "Each is drawn as its highest level began. Grey is floor, orange an obstacle, black a drop "
        "and white unseen. Lines are the predicted ankle paths with their 95% landing ellipses, "
        "dashed for a step that the wearer had yet to start; the cross is the expected contact "
        "of the shoe, which reaches ahead of the ankle."
        if timeline.warnings
        else "None.",
    )
    if len(timeline.warnings) > MAX_PICTURES:
        yield _tag("aside", f"Only the first {MAX_PICTURES} warnings have pictures.")
    pairs = list(zip(timeline.warnings, summary["warnings"], strict=True))
    for episode, warning in with_progress(pairs, "Drawing"):
        yield _tag("h3", _heading(warning))
        yield _table(("at, s", "level", "what was said"), event_rows(warning["events"]))
        if episode.scene:
            yield _image(pictures.cause_picture(episode.scene, episode.depth), warning["cause"])


def _ground(summary: dict[str, Any]) -> Iterator[str]:
    def shown(value: float | None, unit: str) -> str:
        return "" if value is None else f"{value:.2f}{unit}"

    yield _tag("h2", "Steps, stairs and ramps")
    yield _table(
        ("from, s", "for, s", "ground", "first seen at", "rise", "run", "slope"),
        [
            (f"{row['at']:.1f}", f"{row['seconds']:.1f}", row["kind"].lower().replace("_", " "),
             *(shown(row[name], " m") for name in ("distance", "rise", "run")),
             shown(row["slope"], ""))
            for row in summary["ground"]
        ],
    )  # fmt: skip


def _gait(summary: dict[str, Any]) -> Iterator[str]:
    yield _tag("h2", "Landing errors")
    yield _tag("p", "Against where the feet then landed. Steps changed on advice count too.")
    yield _table(
        ("before landing", "steps", "mean error", "in the 95% ellipse", "timing error"),
        [
            (f"{row['lead'] * 1000:.0f} ms", row["count"], f"{row['error'] * 100:.1f} cm",
             f"{row['inside']:.0%}", f"{row['time_error'] * 1000:.0f} ms")
            for row in summary["landings"]
        ],
    )  # fmt: skip
    yield _tag("h2", "Gait")
    yield _tag(
        "p",
        "Slow strides hold a pause, which counts in their duration, or last 2.5 s or more. A step "
        "under 15 cm, or in which the ankle stays below 0.3 m/s, is not found.",
    )
    kinds = (("steady", summary["strides"]), ("slow", summary["slow_strides"]))
    yield _table(
        ("gait", "foot", "strides", "length ± sd", "duration ± sd", "speed", "steps a minute"),
        [
            (kind, side, row["count"], f"{row['length']:.2f} ± {row['length_sd']:.2f} m",
             f"{row['duration']:.2f} ± {row['duration_sd']:.2f} s", f"{row['speed']:.2f} m/s",
             f"{row['steps_per_minute']:.0f}")
            for kind, strides in kinds
            for side, row in strides.items()
        ],
    )  # fmt: skip


def _health(timeline: Timeline, summary: dict[str, Any]) -> Iterator[str]:
    yield _tag("h2", "Why the level was unknown")
    causes = sorted(summary["seconds_unknown_because"].items(), key=lambda cause: -cause[1])
    yield _table(
        ("reason (several may hold at once)", "seconds"), [(w, f"{s:.2f}") for w, s in causes]
    )
    yield _tag("h2", "Latency")
    yield _tag(
        "p",
        f"Verdicts: {summary['verdicts']}. Missed slots: {summary['missed_slots']}. "
        f"Rejected datagrams: {summary['rejected_datagrams']}.",
    )
    if latency := summary["latency"]:
        yield _table(list(latency), [[f"{seconds * 1000:.3f} ms" for seconds in latency.values()]])
        yield _image(pictures.latency_picture(timeline), "A histogram of latencies")


def page_html(timeline: Timeline, summary: dict[str, Any]) -> str:
    header = timeline.recording.header
    settings = json.dumps(header.settings, indent=2, ensure_ascii=False)
    return "".join([
        START, _HEAD, _tag("title", f"tripcore: {timeline.recording.path.name}"),
        *_overview(timeline, summary), *_warnings(timeline, summary), *_ground(summary),
        *_gait(summary), *_health(timeline, summary),
        _tag("h2", "Settings"), "<details>", _tag("summary", "As recorded"), _tag("pre", settings),
        "</details>",
        _tag("p", f"Recorded by tripcore {header.written_by}: research software, not a certified "
                  "medical device."),
    ])  # fmt: skip
