"""Gathers what the loop and the camera see during the procedure, on the loop's own clock."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.rings import Rings
from bridge.wire.layouts import Has
from tripcore import InputError, Reason, Walk
from tripcore.controller.records import record_of
from tripcore.pose.calibrating import Observations
from tripcore.terrain.detection import detect
from tripcore.walk import Floats

# The others are those of a wearer who is not walking, which is as asked.
FEED_FAULTS = Reason.FEED_STALE | Reason.FEED_UNITS | Reason.FEED_AXES | Reason.FEED_CLOCK


class Collector:
    def __init__(self, rings: Rings) -> None:
        self.feed_fault, self.camera_fault = Reason.FEED_STALE, Reason.CAMERA_STALE
        self.bodies: list[dict[str, Any]] = []
        self.markers: list[dict[str, Any]] = []
        self.floors: list[list[float]] = []  # the frame's time, then as in Observations
        self._journal = rings.journal.reader(from_start=True)
        self._depth = rings.depth.reader(from_start=True)

    def drain(self) -> None:
        for _, raw in self._journal.drain():
            kind, fields = record_of(raw)
            if kind == "body":
                self.bodies.append(fields)
            elif kind == "markers":
                self.markers.append(fields)
            elif kind == "verdict":
                self.feed_fault = Reason(fields["assessment"]["reasons"]) & FEED_FAULTS
        for _, frame in self._depth.drain():
            self.camera_fault = frame.reasons & ~Reason.SIMULATED
            if frame.pixels is not None and frame.camera is not None:
                self.camera_fault = Reason.NO_FLOOR
                with suppress(InputError):
                    floor = detect(frame.pixels, frame.camera).camera_to_floor[2]
                    self.floors.append([frame.taken, *floor])
                    self.camera_fault = Reason(0)

    @property
    def has_pelvis(self) -> bool:
        return bool(self.bodies) and Has.PELVIS_POSE in Has(self.bodies[-1]["has"])

    def observations(self) -> Observations:
        floors = np.reshape(self.floors, (-1, 5))
        floors = floors[_in_order(floors[:, 0])]
        ankles, has, t = (_column(self.bodies, name) for name in ("ankle", "has", "taken"))
        pelvis, rotation = (_column(self.bodies, name) for name in ("pelvis", "pelvis_rotation"))
        pelvis[has.astype(int) & Has.PELVIS_POSE != Has.PELVIS_POSE] = np.nan
        walk = Walk(t, ankles[:, 0], ankles[:, 1], pelvis=pelvis, pelvis_rotation=rotation)
        markers = _column(self.markers, "position").reshape(-1, 3, 3)
        markers[_column(self.markers, "visible").astype(int)[:, None] & [1, 2, 4] == 0] = np.nan
        marker_times = _column(self.markers, "taken")
        return Observations(floors[:, 0], floors[:, 1:], walk, marker_times, markers)


def _in_order(times: Floats) -> NDArray[np.bool_]:
    """Those later than all before them: a clock's mapping may step back a little."""
    return np.asarray(times > np.maximum.accumulate(np.r_[-np.inf, times])[:-1])


def _column(records: list[dict[str, Any]], name: str) -> Floats:
    kept = _in_order(np.array([record["taken"] for record in records]))
    return np.array([record[name] for record in records], float)[kept]
