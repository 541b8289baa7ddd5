"""A C3D file's markers and analog channels.

The `c3d` library reads the header and the parameters. The frames are records of one size, so NumPy
takes the channels that are asked for straight out of them.
"""

import struct
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import c3d
import numpy as np
from c3d.c3d import DEC_to_IEEE_BYTES
from numpy.typing import NDArray

from tripcore import InputError
from tripcore.stored import PathLike
from tripcore.walk import Floats

BLOCK = 512  # bytes
SIGNATURE = 0x50  # the file's second byte
WORD_MAX = 65535  # the header's frame numbers stop here
CHUNK = 2**22  # bytes read at a time
_DAMAGE = (
    struct.error, AssertionError, AttributeError, IndexError, KeyError, OverflowError, TypeError,
    ValueError,
)  # fmt: skip


class _Parameters(c3d.Reader):  # type: ignore[misc]
    def _check_metadata(self) -> None:
        """The library wants rates to agree to the last bit, which 59.94 Hz files do not."""


class C3dFile:
    rate: float  # Hz, of the markers
    frames: int
    point_labels: list[str]
    analog_rate: float  # Hz
    analog_labels: list[str]

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        with self.path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if file.read(2)[1:] != bytes([SIGNATURE]):
                raise InputError(f"{path} is not a C3D file: it lacks the signature")
            try:
                self._parameters = _Parameters(file)
                self._read_layout()
            except _DAMAGE as error:
                raise InputError(
                    f"{path} is truncated or damaged: its C3D parameters cannot be read"
                ) from error
        held = max(0, self.path.stat().st_size - self._start) // self._frame_bytes
        if self.frames == WORD_MAX < held:  # its writer had no way to state more
            self.frames = max(WORD_MAX, held - self._padding_frames(held))
        if held < self.frames:
            raise InputError(f"{path} is truncated: it holds {held} of its {self.frames} frames")

    def strings(self, name: str) -> list[str]:
        """A text parameter such as 'ANALOG:UNITS', with its continuations; [] if absent."""
        texts: list[str] = []
        for part in range(1, 256):
            found = self._parameters.get(name + (str(part) if part > 1 else ""))
            if found is None or found.bytes_per_element != -1 or not found.bytes:
                break
            size = max(1, found.dimensions[0]) if found.dimensions else 1
            cut = (found.bytes[at : at + size] for at in range(0, len(found.bytes), size))
            texts += [text.decode(errors="replace").strip(" \0") for text in cut]
        return texts

    def integers(self, name: str) -> NDArray[np.int64]:
        """A 16-bit parameter such as 'FORCE_PLATFORM:CHANNEL', flat; empty if absent."""
        found = self._parameters.get(name)
        data = found.bytes if found is not None and found.bytes_per_element == 2 else b""
        return np.frombuffer(data, f"{self._order}i2", len(data) // 2).astype(np.int64)

    def floats(self, name: str) -> Floats:
        """A real parameter such as 'FORCE_PLATFORM:CAL_MATRIX', flat; empty if absent."""
        found = self._parameters.get(name)
        data = found.bytes if found is not None and found.bytes_per_element == 4 else b""
        data = data[: len(data) // 4 * 4]
        if self._parameters.proc_type == "DEC":
            return np.asarray(DEC_to_IEEE_BYTES(data), dtype=float)
        return np.frombuffer(data, f"{self._order}f4").astype(float)

    def points(self, indices: Sequence[int]) -> Floats:
        """(frames, markers, 3) in the file's units; NaN where a marker was not seen."""
        words = self._words((4 * np.array(indices, int)[:, None] + np.arange(4)).ravel())
        words = words.reshape(self.frames, len(indices), 4)
        positions = words[..., :3] * (self._scale if self._scale > 0 else 1.0)
        positions[words[..., 3] < 0] = np.nan
        return positions

    def analog(self, channels: Sequence[int]) -> Floats:
        """(samples, channels), scaled to the units of 'ANALOG:UNITS'."""
        picked = np.array(channels, int)
        within = np.arange(self._samples_per_frame)[:, None] * len(self.analog_labels) + picked
        raw = self._words(self._point_words + within.ravel()).reshape(-1, len(picked))
        try:
            if self._scale > 0 and self._parameters.analog_format_unsigned:
                raw %= WORD_MAX + 1
            gain, scales, offsets = self._parameters.get_analog_transform_parameters()
        except _DAMAGE as error:
            raise InputError(f"{self.path} is damaged: its analog scales cannot be read") from error
        return np.asarray((raw - offsets[picked]) * (scales[picked] * gain))

    def _read_layout(self) -> None:
        parameters, header = self._parameters, self._parameters.header
        self._order = ">" if parameters.proc_type == "MIPS" else "<"
        self._scale = float(header.scale_factor)  # negative: the words are floats
        self._start = (int(header.data_block) - 1) * BLOCK
        self._point_words = 4 * int(header.point_count)
        self._frame_words = self._point_words + int(header.analog_count)
        self._frame_bytes = self._frame_words * (2 if self._scale > 0 else 4)
        self.rate = float(header.frame_rate) or float(parameters.point_rate)
        self.frames = int(header.last_frame) - int(header.first_frame) + 1
        first, last = self.integers("TRIAL:ACTUAL_START_FIELD"), int(parameters.last_frame)
        if last > WORD_MAX:
            low, high = first % (WORD_MAX + 1) if len(first) == 2 else (header.first_frame, 0)
            self.frames = last - (int(low) + (int(high) << 16)) + 1
        if self._start < BLOCK or self._frame_bytes == 0 or self.frames < 0 or not self.rate > 0:
            raise ValueError
        channels = int(parameters.analog_used) if header.analog_count else 0
        self._samples_per_frame = int(header.analog_count) // max(channels, 1)
        self.analog_rate = self.rate * self._samples_per_frame
        self.point_labels = self._labels("POINT:LABELS", int(header.point_count))
        self.analog_labels = self._labels("ANALOG:LABELS", channels)

    def _padding_frames(self, held: int) -> int:
        """How many frames' worth of zeros fill the last block."""
        count = min(held, BLOCK // self._frame_bytes + 1)
        offset = self._start + (held - count) * self._frame_bytes
        tail = np.fromfile(self.path, np.uint8, count * self._frame_bytes, offset=offset)
        return (len(tail) - len(np.trim_zeros(tail, "b"))) // self._frame_bytes

    def _labels(self, name: str, count: int) -> list[str]:
        return (self.strings(name) + [""] * count)[:count]

    def _words(self, columns: NDArray[Any]) -> Floats:
        """(frames, columns) of each frame's words."""
        is_dec = self._scale <= 0 and self._parameters.proc_type == "DEC"
        kind = "u4" if is_dec else self._order + ("i2" if self._scale > 0 else "f4")
        values = np.empty((self.frames, len(columns)))
        step = max(1, CHUNK // self._frame_bytes)
        with self.path.open("rb") as file, np.errstate(invalid="ignore"):
            file.seek(self._start)
            for at in range(0, self.frames, step):
                count = min(step, self.frames - at)
                block = np.fromfile(file, kind, count * self._frame_words).reshape(count, -1)
                picked = block.take(columns, axis=1)
                if is_dec:
                    picked = DEC_to_IEEE_BYTES(picked.tobytes()).reshape(picked.shape)
                values[at : at + count] = picked
        return values
