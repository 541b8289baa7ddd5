"""One pass through a recording: every verdict as a row, and the scene at each warning."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridge.recording.reader import Record, Recording
from bridge.recording.replay import replay, snapshot_of
from bridge.rings.journal import Snapshot
from bridge.wire.layouts import Command
from tripcore import InputError, Level
from tripcore.controller.layout import VERDICT
from tripcore.controller.records import verdict_row
from tripcore.walk import Floats
from tripcore_cli.drawing import depth_picture, hazard_in_words
from tripcore_cli.output import with_progress
from tripcore_cli.report.history import History

MAX_PICTURES = 200


class Scene(NamedTuple):
    snapshot: Snapshot
    assessment: dict[str, Any]


@dataclass
class Episode:
    """An unbroken warning. Its scene is that at which its highest level began."""

    start: float  # host's monotonic s
    end: float
    level: Level = Level.CLEAR  # the highest
    history: History = field(default_factory=History)
    scene: Scene | None = None
    depth: NDArray[np.uint8] | None = None  # from its start, when the cause is likeliest in view


@dataclass
class Timeline:
    recording: Recording
    now: Floats  # host's monotonic s of each verdict
    verdicts: NDArray[Any]  # layout.VERDICT
    taken: Floats  # when the sample that it answers was taken
    ankles: Floats  # (N, 2, 3), of that sample
    latency: Floats  # s from its arrival to the verdict's leaving; NaN at a deadline
    health: dict[str, float]  # the last
    warnings: list[Episode]
    marks: list[tuple[float, float]]  # when, and the user's label


@dataclass
class _Gatherer:
    rows: bytearray = field(default_factory=bytearray)
    beside: "array[float]" = field(default_factory=lambda: array("d"))  # now, taken, six of ankles
    latencies: "array[float]" = field(default_factory=lambda: array("d"))  # now, latency
    sample: list[float] = field(default_factory=lambda: [np.nan] * 7)
    health: dict[str, float] = field(default_factory=dict)
    frame: Record | None = None
    warnings: list[Episode] = field(default_factory=list)
    marks: list[tuple[float, float]] = field(default_factory=list)
    warning: bool = False

    def add(self, record: Record) -> None:
        topic, fields, _ = record
        if topic == "body":
            self.sample = [fields["taken"], *fields["ankle"][0], *fields["ankle"][1]]
        elif topic == "verdict":
            self.rows += verdict_row(fields)
            self.beside.extend([fields["now"], *self.sample])
        elif topic == "health":
            self.health = fields
            self.latencies.extend([fields["now"], fields["latency"]])
        elif topic == "depth":
            self.frame = record
        elif topic == "command" and fields["code"] == Command.MARK:
            self.marks.append((fields["now"], fields["values"][0]))

    def follow_warning(self, verdict: dict[str, Any], snapshot: Callable[[], Snapshot]) -> None:
        now, assessment = verdict["now"], verdict["assessment"]
        was_warning, self.warning = self.warning, assessment["level"] >= Level.CAUTION
        if not (self.warning or was_warning):
            return
        if not was_warning:
            self.warnings.append(Episode(now, now, depth=self.depth_picture()))
        episode = self.warnings[-1]
        episode.history.add(verdict, lambda: hazard_in_words(assessment, snapshot().forecast))
        if self.warning:
            episode.end = now
        if assessment["level"] > episode.level:
            episode.level = Level(assessment["level"])
            if len(self.warnings) <= MAX_PICTURES:
                episode.scene = Scene(snapshot(), assessment)

    def depth_picture(self) -> NDArray[np.uint8] | None:
        if self.frame is None or self.frame.image is None or len(self.warnings) >= MAX_PICTURES:
            return None
        return depth_picture(self.frame.image, self.frame.fields["camera"]["depth_scale"])


def read_timeline(recording: Recording) -> Timeline:
    """Figures come from the recorded verdicts. The map is not recorded, so a replay redraws it."""
    controller = recording.header.make_controller()
    found = _Gatherer()
    for record, replayed in with_progress(replay(recording, controller), "Reading"):
        found.add(record)
        if replayed:
            snapshot = partial(snapshot_of, controller, record.fields["now"])
            found.follow_warning(record.fields, snapshot)
    if not found.rows:
        raise InputError(f"{recording.path} holds no verdicts")
    beside = np.array(found.beside).reshape(-1, 8)
    now = beside[:, 0]
    times, latencies = np.array(found.latencies).reshape(-1, 2).T
    latency = np.full(len(now), np.nan)
    _, rows, answers = np.intersect1d(now, times, return_indices=True)
    latency[rows] = np.where(latencies[answers] >= 0, latencies[answers], np.nan)
    verdicts, ankles = np.frombuffer(found.rows, VERDICT), beside[:, 2:].reshape(-1, 2, 3)
    return Timeline(
        recording, now, verdicts, beside[:, 1], ankles, latency, found.health, found.warnings,
        found.marks,
    )  # fmt: skip
