"""Writes a recording in parts, each a whole MCAP file that only its owner can read."""

import itertools
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from mcap.writer import Writer
from numpy.typing import NDArray

from bridge.recording import images
from bridge.recording.fields import encode_fields, schema_of
from bridge.recording.header import HEADER_TOPIC, METADATA_NAME, Header, part_path
from tripcore.stored import create

PART_BYTES = 2**30
PART_SECONDS = 3600  # also bounds the index that the writer keeps in memory
RESERVE_BYTES = 256 * 2**20  # left free on the disk
# Needed to begin a part. With no margin, a disk at the limit would fill with empty ones.
ROOM_BYTES = RESERVE_BYTES + 32 * 2**20


def _create_part(first: Path) -> IO[bytes]:
    """The first part's name that is free. An existing file is never opened."""
    for number in itertools.count(1):
        with suppress(FileExistsError):
            return create(part_path(first, number))
    raise AssertionError


class _Part:
    def __init__(self, first: Path, header: Header) -> None:
        self.file = _create_part(first)
        self.opened = time.monotonic()
        self.channels: dict[str, int] = {}
        self.mcap = Writer(self.file)
        self.mcap.start()
        for name, contents in header.attachments.items():
            self.mcap.add_attachment(0, 0, name, "application/zip", contents)
        self.mcap.add_metadata(METADATA_NAME, header.to_metadata())

    def is_full(self, most_bytes: int) -> bool:
        return self.file.tell() > most_bytes or time.monotonic() - self.opened > PART_SECONDS

    def add_channel(self, topic: str, example: dict[str, Any] | None) -> None:
        if example is None:
            schema = self.mcap.register_schema(images.SCHEMA_NAME, "ros2msg", images.SCHEMA)
        else:
            text = schema_of(example)
            schema = self.mcap.register_schema(f"tripcore.{topic.title()}", "jsonschema", text)
        encoding = "cdr" if example is None else "json"
        self.channels[topic] = self.mcap.register_channel(f"/{topic}", encoding, schema)


class RecordingWriter:
    """While the disk is nearly full, it is `paused` and drops what it is given."""

    def __init__(self, path: Path, header: Header, part_bytes: int = PART_BYTES) -> None:
        self._path = path
        self._header = header
        self._part_bytes = part_bytes
        self._part: _Part | None = None
        self.sync()

    @property
    def paused(self) -> bool:
        return self._part is None

    def add_record(self, topic: str, fields: dict[str, Any]) -> None:
        """`fields["now"]` is its time on the host's monotonic clock."""
        self._add(topic, fields, self._unix_nanoseconds(fields["now"]), encode_fields(fields))

    def add_image(self, topic: str, now: float, image: NDArray[Any]) -> None:
        stamp = self._unix_nanoseconds(now)
        self._add(topic, None, stamp, images.encode_image(image, stamp))

    def sync_is_due(self, period: float) -> bool:
        return time.monotonic() - self._synced > period

    def sync(self) -> None:
        """Make all so far survive a power cut, and start or end a part if it is time to."""
        free = shutil.disk_usage(self._path.parent).free
        if (part := self._part) and (part.is_full(self._part_bytes) or free < RESERVE_BYTES):
            self.close()
        if not self._part and free >= ROOM_BYTES:
            self._part = _Part(self._path, self._header)
            copy = self._header.to_fields()  # the flush below gives it a chunk of its own
            self._add(
                HEADER_TOPIC, copy, self._unix_nanoseconds(time.monotonic()), encode_fields(copy)
            )
        if self._part:
            self._part.mcap.flush()
            os.fsync(self._part.file.fileno())
        self._synced = time.monotonic()

    def close(self) -> None:
        part, self._part = self._part, None
        if part:
            with part.file:
                part.mcap.finish()
                part.file.flush()
                os.fsync(part.file.fileno())

    def _unix_nanoseconds(self, now: float) -> int:
        return round((self._header.epoch + now) * 1e9)

    def _add(self, topic: str, example: dict[str, Any] | None, stamp: int, data: bytes) -> None:
        if part := self._part:
            if topic not in part.channels:
                part.add_channel(topic, example)
            part.mcap.add_message(part.channels[topic], stamp, data, stamp)
