"""A pose as MVN's network streamer sends it (MXTP)."""

import struct
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tripcore.walk import Floats

BODY_SEGMENTS = 23
FINGER_SEGMENTS = 40
_SEGMENTS = {  # id on the wire: position and rotation. The others are put at the pelvis.
    5: ("chest", "chest_rotation"),
    18: ("right_ankle", "right_rotation"),
    19: ("right_toe", "right_rotation"),
    22: ("left_ankle", "left_rotation"),
    23: ("left_toe", "left_rotation"),
}
_Y_UP = [1, 2, 0]


@dataclass(frozen=True)
class MvnStream:
    euler: bool = False  # type 01, in centimetres with y up; else type 02, in metres
    y_up: bool = False  # for type 02
    character: int = 0
    props: int = 0
    gloves: bool = False
    items_per_datagram: int = 255

    def datagrams(self, counter: int, time: float, sample: Mapping[str, Floats]) -> list[bytes]:
        """`sample` has the full body, under a Walk's field names, and may have a chest."""
        fingers = FINGER_SEGMENTS * self.gloves
        pelvis = self._segment(sample["pelvis"], sample["pelvis_rotation"])
        given = {
            segment: self._segment(sample[at], sample[turn])
            for segment, (at, turn) in _SEGMENTS.items()
            if at in sample
        }
        items = [
            struct.pack(">i", segment) + given.get(segment, pelvis)
            for segment in range(1, BODY_SEGMENTS + self.props + fingers + 1)
        ]
        step = self.items_per_datagram
        parts = [items[first : first + step] for first in range(0, len(items), step)]
        return [
            struct.pack(
                ">6sIBBIBBBBxxH",
                b"MXTP01" if self.euler else b"MXTP02",
                counter % 2**32,
                index | (0x80 if index == len(parts) - 1 else 0),
                len(part),
                round(1000 * time) % 2**32,
                self.character,
                BODY_SEGMENTS,
                self.props,
                fingers,
                sum(map(len, part)),
            )
            + b"".join(part)
            for index, part in enumerate(parts)
        ]

    def _segment(self, position: Floats, rotation: Floats) -> bytes:
        if self.euler or self.y_up:
            position, rotation = position[_Y_UP], np.append(rotation[0], rotation[1:][_Y_UP])
        if not self.euler:
            return struct.pack(">7f", *position, *rotation)
        from scipy.spatial.transform import Rotation

        angles = Rotation.from_quat(rotation, scalar_first=True).as_euler("xyz", degrees=True)
        return struct.pack(">6f", *100 * position, *angles)
