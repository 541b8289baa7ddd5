"""Reads a recording from first part to last, in fixed memory, skipping what is damaged."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mcap import records
from mcap.exceptions import McapError
from mcap.stream_reader import StreamReader
from numpy.typing import NDArray

from bridge.recording.chunks import MAX_RECORD_BYTES, Damage, unpacked_chunks
from bridge.recording.fields import decode_fields
from bridge.recording.header import HEADER_TOPIC, METADATA_NAME, Header, later_parts
from bridge.recording.images import decode_image, is_image
from bridge.recording.migration import migrated
from bridge.recording.topics import topic_with
from tripcore.errors import InputError

_MALFORMED = (McapError, struct.error, ValueError, KeyError, OverflowError, MemoryError)


class Record(NamedTuple):
    topic: str
    fields: dict[str, Any]
    image: NDArray[Any] | None  # the picture that was written just before it, if any


def _read_header(path: Path) -> Header:
    try:
        header = _header_in_chunk(path) or _header_in_metadata(path)
    except InputError:
        raise
    except _MALFORMED as error:
        raise InputError(f"{path} is not an MCAP file, or its header is damaged") from error
    if header is None:
        raise InputError(f"{path} is an MCAP file, but not a tripcore recording")
    return header


def _header_in_chunk(path: Path) -> Header | None:
    """The copy that has a checksum. Version 1 lacks it."""
    match next((each for each in unpacked_chunks(path) if not isinstance(each, Damage)), None):
        case [_, records.Channel(topic=topic), records.Message(data=data)]:
            if topic == f"/{HEADER_TOPIC}":
                return Header.from_fields(decode_fields(data), path)
    return None


def _header_in_metadata(path: Path) -> Header | None:
    attachments = {}
    with path.open("rb") as file:
        stream = StreamReader(file, emit_chunks=True, record_size_limit=MAX_RECORD_BYTES)
        for record in stream.records:
            if isinstance(record, records.Attachment):
                attachments[record.name] = record.data
            elif isinstance(record, records.Metadata) and record.name == METADATA_NAME:
                return Header.from_metadata(record.metadata, attachments, path)
            elif not isinstance(record, records.Header):
                break
    return None


def _records_of(part: Path) -> Iterator[Record | Damage]:
    topics: dict[int, str] = {}  # by channel
    images: dict[int, NDArray[Any]] = {}  # by time, so that none passes for a later record's
    for chunk in unpacked_chunks(part):
        if isinstance(chunk, Damage):
            yield chunk
            continue
        for record in chunk:
            if isinstance(record, records.Channel):
                topics[record.id] = record.topic[1:]
            elif isinstance(record, records.Message) and is_image(record.data):
                images = {record.log_time: decode_image(record.data)}
            elif isinstance(record, records.Message):
                fields = decode_fields(record.data)
                if record.channel_id not in topics:
                    topics[record.channel_id] = topic_with(fields.keys())
                if (topic := topics[record.channel_id]) != HEADER_TOPIC:
                    yield Record(topic, fields, images.pop(record.log_time, None))


class Recording:
    """After its records are read, `problems` says what is missing from them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.header = _read_header(path)
        self._unreadable: list[str] = []
        self.parts = [path, *filter(self._belongs, later_parts(path))]
        self.problems: list[str] = []
        self.dropped = 0  # events and frames; with any, a replay cannot be exact
        self.start: float | None = None  # host's monotonic time of the first record
        self.seconds = 0.0

    def _belongs(self, part: Path) -> bool:
        try:
            return _read_header(part).run_id == self.header.run_id
        except InputError as error:
            # With no chunk, nothing is lost: the recorder was killed as it began this part.
            if not all(isinstance(chunk, Damage) for chunk in unpacked_chunks(part)):
                self._unreadable.append(f"{error}, so it is skipped")
            return False

    def __iter__(self) -> Iterator[Record]:
        self.problems, self.dropped, expected, first_drop = [*self._unreadable], 0, 0, None
        self.seconds = 0.0
        for record in self._sound_records():
            now, whole_until = record.fields["now"], self.seconds
            self.start = now if self.start is None else self.start
            self.seconds = max(self.seconds, now - self.start)
            if (index := record.fields.get("index")) is not None:
                if index < expected:  # written again by a restarted recorder
                    continue
                lost_frame = record.topic == "depth" and record.image is None
                self.dropped += index - expected + lost_frame
                expected = index + 1
                if self.dropped and first_drop is None:
                    first_drop = whole_until
                if lost_frame:
                    continue
            yield record
        if self.dropped:
            self.problems.append(
                f"{self.dropped} records were dropped, the first at {first_drop:.2f} s: an exact "
                "replay is impossible from there on"
            )

    def _sound_records(self) -> Iterator[Record]:
        for part in self.parts:
            for record in _records_of(part):
                if isinstance(record, Damage):
                    self.problems.append(f"{part.name} {record.value} at {self.seconds:.2f} s")
                else:
                    fields = migrated(self.header.version, record.topic, record.fields)
                    yield record._replace(fields=fields)
