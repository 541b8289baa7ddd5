"""The sound chunks of an MCAP file, whatever damage lies between them.

Only a chunk's contents have a checksum, and one wrong length would mislead a reader that follows
the lengths. So each chunk is searched for, and the lengths only tell whether any is missing.
"""

import os
import struct
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from enum import Enum
from itertools import islice
from pathlib import Path
from typing import IO

import numpy as np
from mcap.opcode import Opcode
from mcap.records import Chunk, McapRecord
from mcap.stream_reader import CRCValidationError, breakup_chunk
from mcap.writer import MCAP0_MAGIC
from zstandard import ZstdError, frame_content_size

MAX_RECORD_BYTES = 64 * 2**20
CHUNKS_AHEAD = 4
_BLOCK = 2**16  # bytes searched at a time
_RECORD = struct.Struct("<BQ")  # opcode, and the length of the rest
# Then first and last time, unpacked size, checksum, _ZSTD, and the packed size.
_CHUNK = struct.Struct("<BQ QQQI 8s Q")
_ZSTD = b"\4\0\0\0zstd"
_ZSTD_AT = _CHUNK.size - 16


class Damage(Enum):
    SKIPPED = "has a damaged stretch, which is skipped,"
    CUT = "is cut short"


def unpacked_chunks(path: Path) -> Iterator[list[McapRecord] | Damage]:
    """Unpacking depth costs more than merging it, so other threads do that ahead of the caller."""
    pending: deque[Future[list[McapRecord] | Damage]] = deque()
    # Once it has freed a block this large, glibc keeps each chunk's pages instead of mapping anew.
    np.empty(16 * 2**20, np.uint8)
    with path.open("rb") as file, ThreadPoolExecutor(2) as pool:
        jobs = (pool.submit(_unpack, chunk) for chunk in _chunks(file))
        pending.extend(islice(jobs, CHUNKS_AHEAD))
        while pending:
            yield pending.popleft().result()
            pending.extend(islice(jobs, 1))


def _unpack(chunk: Chunk | Damage) -> list[McapRecord] | Damage:
    if isinstance(chunk, Damage):
        return chunk
    try:
        # zstd allocates whatever its own header says, if that says anything.
        if frame_content_size(chunk.data) in (chunk.uncompressed_size, -1):
            return breakup_chunk(chunk, validate_crc=True)
    except (ZstdError, CRCValidationError):
        pass
    return Damage.SKIPPED


def _chunks(file: IO[bytes]) -> Iterator[Chunk | Damage]:
    size, position = os.fstat(file.fileno()).st_size, len(MCAP0_MAGIC)
    while found := _next_chunk(file, position):
        start, chunk = found
        if not _only_other_records(file, position, start):
            yield Damage.SKIPPED
        yield chunk
        position = start + _CHUNK.size + len(chunk.data)
    file.seek(end := max(size - len(MCAP0_MAGIC), 0))
    if file.read(len(MCAP0_MAGIC)) != MCAP0_MAGIC:
        yield Damage.CUT
    elif not _only_other_records(file, position, end):
        yield Damage.SKIPPED


def _next_chunk(file: IO[bytes], position: int) -> tuple[int, Chunk] | None:
    """The first from `position` on whose two lengths agree, and where it starts."""
    while True:
        file.seek(position)
        block = file.read(_BLOCK)
        start = block.find(_ZSTD, _ZSTD_AT, len(block) - 8) - _ZSTD_AT
        if start < 0:
            if len(block) < _BLOCK:
                return None
            position += _BLOCK - _CHUNK.size
            continue
        _, length, first, last, unpacked, checksum, _, packed = _CHUNK.unpack_from(block, start)
        agree = _RECORD.size + length == _CHUNK.size + packed
        if agree and max(packed, unpacked) <= MAX_RECORD_BYTES:
            file.seek(position + start + _CHUNK.size)
            if len(data := file.read(packed)) == packed:
                return position + start, Chunk(
                    compression="zstd",
                    data=data,
                    message_start_time=first,
                    message_end_time=last,
                    uncompressed_crc=checksum,
                    uncompressed_size=unpacked,
                )
        position += start + 1


def _only_other_records(file: IO[bytes], position: int, end: int) -> bool:
    """Whether whole records fill this stretch, none of them a chunk."""
    while position + _RECORD.size <= end:
        file.seek(position)
        opcode, length = _RECORD.unpack(file.read(_RECORD.size))
        if opcode in (0, Opcode.CHUNK):  # 0 is no record's, and is what a wiped block holds
            return False
        position += _RECORD.size + length
    return position == end
