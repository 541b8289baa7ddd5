"""A C3D file's header and parameters, whichever processor wrote them.

The `c3d` library decodes the header and each parameter. Its Reader is not used, because it refuses
a whole file over a repeated name or a count that is stored in an unusual shape.
"""

import io
import struct
from typing import Any, BinaryIO

import numpy as np
from c3d.c3d import DataTypes, DEC_to_IEEE_BYTES, Header, Param
from numpy.typing import NDArray

from tripcore.walk import Floats

BLOCK = 512  # bytes
DAMAGE = (struct.error, AssertionError, IndexError, OverflowError, ValueError)


class Parameters:
    """Each method raises one of DAMAGE if what it needs cannot be decoded."""

    def __init__(self, file: BinaryIO) -> None:
        self.header = Header(file)
        file.seek(max(self.header.parameter_block - 1, 0) * BLOCK)
        blocks, processor = struct.unpack("2xBB", file.read(4))
        self._types = DataTypes(processor)
        self._order = ">" if self._types.is_mips else "<"
        section = file.read(max(blocks * BLOCK - 4, 0))
        self.header._processor_convert(self._types, file)
        self._records = self._by_name(section)

    def strings(self, name: str) -> list[str]:
        """A text parameter such as 'ANALOG:UNITS'; [] if absent."""
        texts = []
        for part in self._parts(name):
            if part.bytes_per_element == -1:
                size = max(1, part.dimensions[0]) if part.dimensions else 1
                texts += [part.bytes[at : at + size] for at in range(0, len(part.bytes), size)]
        return [text.decode(errors="replace").strip(" \0") for text in texts]

    def numbers(self, name: str) -> Floats:
        """A parameter such as 'FORCE_PLATFORM:CHANNEL', flat; empty if absent.

        Writers differ over whether a count is a byte, a word or a float, and over its shape.
        """
        parts = (part for part in self._parts(name) if part.bytes_per_element in (1, 2, 4))
        values = [self.decoded(part.bytes, part.bytes_per_element) for part in parts]
        with np.errstate(invalid="ignore"):
            return np.concatenate([np.empty(0), *values])

    def number(self, name: str, default: float = 0) -> float:
        return float(next(iter(self.numbers(name)), default))

    def decoded(self, data: bytes, size: int) -> NDArray[Any]:
        """Bytes, signed words or floats, by their `size`."""
        if size == 4 and self._types.is_dec:
            return np.asarray(DEC_to_IEEE_BYTES(data))
        return np.frombuffer(data, self._order + {1: "u1", 2: "i2", 4: "f4"}[size])

    def _parts(self, name: str) -> list[Param]:
        """Beyond 255 values, LABELS goes on in LABELS2, LABELS3..."""
        parts: list[Param] = []
        while record := self._records.get(f"{name}{len(parts) + 1 if parts else ''}"):
            parts.append(Param(name, self._types, handle=io.BytesIO(record + b"\0")))
        return parts

    def _by_name(self, section: bytes) -> dict[str, bytes]:
        """Follows the chain of records. Of a repeated parameter the last counts."""
        groups: dict[str, int] = {}
        records, at = {}, 0
        while at < len(section) - 1:
            letters, group = struct.unpack_from("bb", section, at)
            if not letters or not group:
                break
            link = at + 2 + abs(letters)  # a negative length marks a locked record
            name = section[at + 2 : link].decode(errors="replace").upper()
            (length,) = struct.unpack_from(self._order + "H", section, link)
            at = link + length if length else len(section)
            if group < 0:
                groups.setdefault(name, -group)
            else:
                records[group, name] = section[link + 2 : at]
        titles = {number: title for title, number in groups.items()}
        return {f"{titles.get(group)}:{name}": data for (group, name), data in records.items()}
