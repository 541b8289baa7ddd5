"""Reads a recording from first part to last, in fixed memory, as far as each part is whole."""

import struct
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from mcap import records
from mcap.exceptions import McapError
from mcap.stream_reader import StreamReader, breakup_chunk
from numpy.typing import NDArray
from zstandard import ZstdError

from bridge.recording.header import FORMAT_VERSION, METADATA_NAME, Header, later_parts
from bridge.recording.images import decode_image
from tripcore.errors import InputError

MAX_RECORD_BYTES = 64 * 2**20
CHUNKS_AHEAD = 4
_DAMAGE = (McapError, ZstdError, struct.error, ValueError, KeyError, OverflowError)


class Record(NamedTuple):
    topic: str
    fields: dict[str, Any]
    image: NDArray[Any] | None  # the picture that was written just before it, if any


def _top_level_records(path: Path) -> Iterator[records.McapRecord]:
    with path.open("rb") as file:
        yield from StreamReader(file, emit_chunks=True, record_size_limit=MAX_RECORD_BYTES).records


def _read_header(path: Path) -> Header:
    attachments = {}
    try:
        for record in _top_level_records(path):
            if isinstance(record, records.Attachment):
                attachments[record.name] = record.data
            elif isinstance(record, records.Metadata) and record.name == METADATA_NAME:
                if (version := int(record.metadata["version"])) > FORMAT_VERSION:
                    raise InputError(
                        f"{path} is a recording of version {version}, and this tripcore reads up "
                        f"to version {FORMAT_VERSION}: upgrade tripcore"
                    )
                return Header.from_metadata(record.metadata, attachments)
            elif not isinstance(record, records.Header):
                break
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{path} is not an MCAP file, or ends within its header") from error
    raise InputError(f"{path} is an MCAP file, but not a tripcore recording")


def _unpack(chunk: records.Chunk) -> list[records.McapRecord]:
    if chunk.uncompressed_size > MAX_RECORD_BYTES:
        raise ValueError("a chunk is too large")
    return breakup_chunk(chunk, validate_crc=True)


def _chunk_contents(path: Path) -> Iterator[records.McapRecord]:
    """Unpacking depth costs more than merging it, so other threads do that ahead of the caller."""
    pending: deque[Future[list[records.McapRecord]]] = deque()
    damage = None
    # Once it has freed a block this large, glibc keeps each chunk's pages instead of mapping anew.
    np.empty(16 * 2**20, np.uint8)
    with ThreadPoolExecutor(2) as pool:
        chunks = (r for r in _top_level_records(path) if isinstance(r, records.Chunk))
        while True:
            try:
                while len(pending) < CHUNKS_AHEAD and (chunk := next(chunks, None)):
                    pending.append(pool.submit(_unpack, chunk))
            except _DAMAGE as error:
                damage = error
            if not pending:
                break
            yield from pending.popleft().result()
    if damage:
        raise damage


class Recording:
    """After its records are read, `problems` says what is missing from them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.header = _read_header(path)
        self.parts = [path, *filter(self._belongs, later_parts(path))]
        self.problems: list[str] = []
        self.dropped = 0  # events and frames; with any, a replay cannot be exact
        self.start: float | None = None  # host's monotonic time of the first record
        self.seconds = 0.0

    def _belongs(self, part: Path) -> bool:
        try:
            return _read_header(part).run_id == self.header.run_id
        except InputError:  # the recorder was killed as it began this part
            return False

    def __iter__(self) -> Iterator[Record]:
        self.problems, self.dropped, expected, first_drop = [], 0, 0, None
        for part in self.parts:
            try:
                for record in self._records_of(part):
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
            except _DAMAGE:
                self.problems.append(f"{part.name} is cut short or damaged at {self.seconds:.2f} s")
        if self.dropped:
            self.problems.append(
                f"{self.dropped} records were dropped, the first at {first_drop:.2f} s: an exact "
                "replay is impossible from there on"
            )

    @staticmethod
    def _records_of(part: Path) -> Iterator[Record]:
        channels = {}
        image = None
        for record in _chunk_contents(part):
            if isinstance(record, records.Channel):
                channels[record.id] = record
            elif isinstance(record, records.Message):
                channel = channels[record.channel_id]
                if channel.message_encoding == "cdr":
                    image = decode_image(record.data)
                else:
                    yield Record(channel.topic[1:], orjson.loads(record.data), image)
                    image = None
