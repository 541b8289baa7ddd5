"""The RTC3D protocol, big-endian: packets over TCP, whose data packets are made of components."""

import struct
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from tripcore import InputError
from tripcore.walk import Floats

PORT = 3020
MAX_PACKET = 1 << 20  # bytes
FARTHEST_MM = 1e6  # beyond it lies -3.697314e28, one of the two ways to say "missing"

PACKET = struct.Struct(">II")  # size with this header, type
COUNT = struct.Struct(">I")
COMPONENT = struct.Struct(">IIIQ")  # size with this header, type, frame number, time in µs
MARKERS_COMPONENT = 1
MARKER_BYTES = 16  # float32 x, y, z in mm, and reliability


class Kind(IntEnum):
    ERROR = 0
    COMMAND = 1
    XML = 2
    DATA = 3
    NO_DATA = 4
    C3D = 5


class Frame(NamedTuple):
    number: int
    time: float  # s, on the server's clock
    markers: Floats  # (N, 3) m; a hidden marker's row is NaN


def packet(kind: Kind, body: bytes) -> bytes:
    return PACKET.pack(PACKET.size + len(body), kind) + body


class PacketReader:
    """Cuts a TCP stream into packets. After an error the stream has no boundaries left."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def feed(self, data: bytes) -> list[tuple[int, bytes]]:
        """The kind and body of every packet that `data` completes."""
        self._pending += data
        packets = []
        while len(self._pending) >= PACKET.size:
            size, kind = PACKET.unpack_from(self._pending)
            if not PACKET.size <= size <= MAX_PACKET:
                raise InputError(f"a packet claims {size} bytes: is this an RTC3D server?")
            if size > len(self._pending):
                break
            packets.append((kind, bytes(self._pending[PACKET.size : size])))
            del self._pending[:size]
        return packets


def read_frame(body: bytes) -> Frame | None:
    """The markers of a data packet; None if it has only other components, such as forces."""
    try:
        at = COUNT.size
        for _ in range(COUNT.unpack_from(body)[0]):
            size, kind, number, microseconds = COMPONENT.unpack_from(body, at)
            if not COMPONENT.size <= size <= len(body) - at:
                raise InputError(f"a component of {size} bytes does not fit its packet")
            if kind == MARKERS_COMPONENT:
                markers = _read_markers(body[at + COMPONENT.size : at + size])
                return Frame(number, microseconds / 1e6, markers)
            at += size
    except struct.error as error:
        raise InputError("a data packet is cut short") from error
    return None


def _read_markers(data: bytes) -> Floats:
    (count,) = COUNT.unpack_from(data)
    if COUNT.size + count * MARKER_BYTES > len(data):
        raise InputError(f"{count} markers do not fit their component")
    millimetres = np.frombuffer(data, ">f4", 4 * count, COUNT.size).reshape(count, 4)[:, :3]
    with np.errstate(invalid="ignore"):  # the bits of a missing value may be a signalling NaN
        seen = (abs(millimetres) < FARTHEST_MM).all(axis=1, keepdims=True)
        return np.where(seen, millimetres.astype(float) / 1000, np.nan)
