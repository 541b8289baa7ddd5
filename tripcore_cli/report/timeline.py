"""One pass through a recording: every verdict as a row, and the scene at each warning."""

from array import array
from dataclasses import dataclass, field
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
from tripcore_cli.drawing import advice_of, depth_picture
from tripcore_cli.output import with_progress

MAX_PICTURES = 200


class Scene(NamedTuple):
    snapshot: Snapshot
    assessment: dict[str, Any]


@dataclass
class Episode:
    """An unbroken warning. Its assessment and scene are those at which its highest level began."""

    start: float  # host's monotonic s
    end: float
    assessment: dict[str, Any]
    advice: str = ""  # the first that was given, or stop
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

    def follow_warning(self, verdict: dict[str, Any]) -> bool:
        """Whether this verdict is the one to picture."""
        now, assessment = verdict["now"], verdict["assessment"]
        begins = not self.warning
        self.warning = assessment["level"] >= Level.CAUTION
        if not self.warning:
            return False
        if begins:
            self.warnings.append(Episode(now, now, assessment, depth=self.depth_picture()))
        episode = self.warnings[-1]
        episode.end = now
        if not episode.advice or assessment["stop"]:
            episode.advice = advice_of(assessment)
        if not (begins or assessment["level"] > episode.assessment["level"]):
            return False
        episode.assessment = assessment
        return len(self.warnings) <= MAX_PICTURES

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
        if replayed and found.follow_warning(record.fields):
            snapshot = snapshot_of(controller, record.fields["now"])
            found.warnings[-1].scene = Scene(snapshot, record.fields["assessment"])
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
