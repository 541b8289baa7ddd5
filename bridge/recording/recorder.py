"""The child process that copies the loop's rings into a recording."""

import shutil
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from bridge.children.context import Context
from bridge.logs import log
from bridge.recording.header import Header
from bridge.recording.writer import RESERVE_BYTES, ROOM_BYTES, RecordingWriter
from bridge.settings import Settings
from tripcore import Controller, InputError
from tripcore.controller.records import record_of

POLL_SECONDS = 0.05
SYNC_SECONDS = 0.4  # with a poll and the write itself, a power cut loses under a second


def prepare(settings: Settings, controller: Controller) -> dict[str, Any]:
    """The arguments of `record`. Call this before the controller's first tick."""
    path = settings.record.path
    assert path is not None
    if path.is_dir():
        path /= time.strftime("tripcore-%Y%m%d-%H%M%S.mcap")
    if path.exists() or path.is_symlink():
        raise InputError(f"{path} exists, and a recording is never overwritten: choose a new name")
    if not path.parent.is_dir():
        raise InputError(f"cannot record to {path}: there is no folder {path.parent}")
    if (free := shutil.disk_usage(path.parent).free) < ROOM_BYTES:
        raise InputError(
            f"cannot record to {path}: its disk has {free >> 20} MB free, and recording needs "
            f"more than {ROOM_BYTES >> 20} MB"
        )
    header = Header.describing(controller, settings.model_dump(mode="json"))
    return {"path": path.absolute(), "header": header}


class Copier:
    def __init__(self, context: Context, writer: RecordingWriter) -> None:
        self.context = context
        self.writer = writer
        self.events = context.rings.journal.reader()
        self.events.position = context.status.progress  # where an earlier life left off
        self.health = context.rings.health.reader(from_start=not context.restarts)
        self._dropped = context.status.dropped
        self._last_colour = -1

    @property
    def dropped(self) -> int:
        return int(self._dropped + self.events.missed)

    def copy(self) -> None:
        writer = self.writer
        for index, raw in self.events.drain():
            if writer.paused:
                self._dropped += 1
                continue
            topic, fields = record_of(raw)
            if topic == "depth":
                frame = self.context.rings.depth.read(fields["number"])
                if frame is None or frame.pixels is None:
                    self._dropped += 1
                else:
                    writer.add_image("depth/image", fields["now"], frame.pixels)
            writer.add_record(topic, {"index": index, **fields})
            if writer.sync_is_due(SYNC_SECONDS):  # even while a backlog lasts
                break
        for _, health in self.health.drain():
            writer.add_record("health", health)

    def copy_colour(self) -> None:
        colour = self.context.rings.colour.newest()
        if colour and colour.number != self._last_colour:
            self._last_colour = colour.number
            self.writer.add_image("colour/image", colour.taken, colour.pixels)
            self.writer.add_record("colour", {"now": colour.taken})

    def sync(self) -> None:
        """Each event before `progress` is on the disk or counted, once, whenever this life ends."""
        self.writer.sync()
        status = self.context.status
        status.progress, status.dropped = self.events.position, self.dropped

    def is_behind(self) -> bool:
        return self.events.position < self.context.rings.journal.count


def record(context: Context, path: Path, header: Header) -> None:
    with closing(RecordingWriter(path, header)) as writer:
        copier = Copier(context, writer)
        was_paused = False
        while True:
            going_on = context.beat(working=not writer.paused)
            if writer.paused and not was_paused:
                log.warning(
                    "recording paused: the disk is down to its last %d MB", RESERVE_BYTES >> 20
                )
            was_paused = writer.paused
            copier.copy()
            if writer.sync_is_due(SYNC_SECONDS):
                if context.settings.record.colour:
                    copier.copy_colour()
                copier.sync()
            elif going_on:
                time.sleep(POLL_SECONDS)
            elif not copier.is_behind():
                copier.sync()
                return
