"""Shows a replay on the page, at the pace at which it was recorded."""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.pacing import sleep_until
from bridge.recording.reader import Record
from bridge.recording.replay import snapshot_of
from tripcore import Controller
from tripcore_cli.drawing import depth_picture
from tripcore_cli.view.page import FRAME_SECONDS, Page


class Playback:
    def __init__(self, page: Page, controller: Controller) -> None:
        self._page = page
        self._controller = controller
        self._lag: float | None = None  # this clock minus the recording's
        self._shown = -np.inf
        self._latest: dict[str, Record] = {}

    def add(self, record: Record, verdict: dict[str, Any] | None) -> None:
        self._latest[record.topic] = record
        if verdict is None or verdict["now"] - self._shown < FRAME_SECONDS:
            return
        self._shown = now = verdict["now"]
        if self._lag is None:
            self._lag = time.monotonic() - now
        sleep_until(now + self._lag)
        health = self._latest.get("health")
        snapshot = snapshot_of(self._controller, now)
        self._page.show(verdict, health.fields if health else None, snapshot, self._picture())

    def _picture(self) -> NDArray[np.uint8] | None:
        for topic in ("colour", "depth"):
            record = self._latest.get(topic)
            if record and record.image is not None and self._shown - record.fields["now"] < 1:
                if topic == "colour":
                    return record.image
                return depth_picture(record.image, record.fields["camera"]["depth_scale"])
        return None
