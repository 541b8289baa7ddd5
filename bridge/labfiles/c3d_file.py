"""A C3D file's markers, segment poses and analog channels.

The frames are records of one size, so NumPy takes the channels that are asked for straight out of
them.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.labfiles.c3d_parameters import BLOCK, DAMAGE, Parameters
from tripcore import InputError
from tripcore.stored import PathLike
from tripcore.walk import Floats

SIGNATURE = 0x50  # the file's second byte
WORD = 2**16  # the header's frame numbers stop short of this
CHUNK = 2**22  # bytes read at a time
POSE_FLOATS = 17  # a 4 x 4 matrix, column by column, and its reliability


class C3dFile:
    rate: float  # Hz, of the markers and the poses
    frames: int
    point_labels: list[str]
    pose_labels: list[str]
    analog_rate: float  # Hz
    analog_labels: list[str]

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        with self.path.open("rb") as file, self._decoding():
            if file.read(2)[1:] != bytes([SIGNATURE]):
                raise InputError(f"{path} is not a C3D file: it lacks the signature")
            self._parameters = Parameters(file)
            self._read_layout()

    def strings(self, name: str) -> list[str]:
        with self._decoding():
            return self._parameters.strings(name)

    def numbers(self, name: str) -> Floats:
        with self._decoding():
            return self._parameters.numbers(name)

    def points(self, indices: Sequence[int]) -> Floats:
        """(frames, markers, 3) in the file's units; NaN where a marker was not seen."""
        columns = 4 * np.array(indices, int)[:, None] + np.arange(4)
        words = self._words(self._start, self._frame_words, self._word_size, columns)
        return _where_seen(words) * (self._scale if self._scale > 0 else 1.0)

    def pose_origins(self, indices: Sequence[int]) -> Floats:
        """As `points`, for the segments of a markerless recording."""
        columns = POSE_FLOATS * np.array(indices, int)[:, None] + [12, 13, 14, 16]
        return _where_seen(self._words(self._pose_start, self._pose_words, 4, columns))

    def analog(self, channels: Sequence[int]) -> Floats:
        """(samples, channels) in the units of 'ANALOG:UNITS'; NaN where nothing was recorded."""
        picked, count = np.array(channels, int), len(self.analog_labels)
        columns = 4 * len(self.point_labels) + count * np.arange(self._samples)[:, None] + picked
        raw = self._words(self._start, self._frame_words, self._word_size, columns)
        raw = raw.reshape(-1, len(picked))
        offsets, scales = self._each_channel("OFFSET", 0), self._each_channel("SCALE", 1)
        if [text.upper() for text in self.strings("ANALOG:FORMAT")] == ["UNSIGNED"]:
            raw, offsets = raw % WORD if self._scale > 0 else raw, offsets % WORD
        if offsets[picked].any():  # then words of 0 are padding, and far from no load
            raw[~raw.any(axis=1)] = np.nan
        gain = self.numbers("ANALOG:GEN_SCALE")[:1].prod()
        return np.asarray((raw - offsets[picked]) * (scales[picked] * gain))

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(
                f"{self.path} is truncated or damaged: its C3D parameters cannot be read"
            ) from error

    def _read_layout(self) -> None:
        header, number = self._parameters.header, self._parameters.number
        self.rate = float(header.frame_rate) or number("POINT:RATE") or number("ROTATION:RATE")
        self._scale = float(header.scale_factor)  # negative: the words are floats
        self._word_size = 2 if self._scale > 0 else 4
        self._start = (header.data_block - 1) * BLOCK
        if self._start < BLOCK or not 0 < self.rate < np.inf:
            raise ValueError
        self.pose_labels = self._labels("ROTATION", self._count("ROTATION:USED"))
        poses_a_frame = self._count("ROTATION:RATIO") or round(number("ROTATION:RATE") / self.rate)
        self._pose_words = POSE_FLOATS * len(self.pose_labels) * max(poses_a_frame, 1)
        self._pose_start = max(self._count("ROTATION:DATA_START") - 1, 0) * BLOCK

        size = self.path.stat().st_size
        end = self._pose_start if self.pose_labels and self._pose_start > self._start else size
        room = max(0, end - self._start) // self._word_size
        self.frames, points, analog_words = self._frame_layout(room)
        self._frame_words = 4 * points + analog_words
        if self.frames < 0 or not (self._frame_words or self.pose_labels):
            raise ValueError
        if self._frame_words and self.frames == WORD - 1 < room // self._frame_words:
            self.frames = self._frames_before_padding(room // self._frame_words)
        self._require_whole(self._start, self._frame_words * self._word_size)
        self.point_labels = self._labels("POINT", points)
        if points and not 0 < self._pose_start <= size - 4 * self._pose_words * self.frames:
            self.pose_labels = []  # a program kept their parameters, but not the poses

        channels = self._count("ANALOG:USED")
        rates_agree = header.analog_per_frame == round(number("ANALOG:RATE") / self.rate)
        self._samples = header.analog_per_frame
        if channels and not (rates_agree and self._samples and analog_words % self._samples == 0):
            self._samples = analog_words // channels
        self.analog_rate = self.rate * self._samples
        self.analog_labels = self._labels("ANALOG", self._samples and analog_words // self._samples)

    def _frame_layout(self, room: int) -> tuple[int, int, int]:
        """The number of frames, and of the points and the analog words in each.

        The header and the parameters both state these, and either may be wrong. The right ones
        fill the `room` words that are there. If none do, as in a cut file, the likeliest count.
        """
        header, channels = self._parameters.header, self._count("ANALOG:USED")
        ratio = round(self._parameters.number("ANALOG:RATE") / self.rate)
        analog = [header.analog_count, channels * header.analog_per_frame, channels * max(ratio, 0)]
        frames = [*self._long_frame_counts(), header.last_frame - header.first_frame + 1]
        for count, points, words in product(
            frames, (header.point_count, self._count("POINT:USED") or header.point_count), analog
        ):
            if 0 <= room - count * (4 * points + words) <= BLOCK // self._word_size:
                return count, points, words
        counts_channels = header.analog_count == channels and ratio == header.analog_per_frame > 1
        return frames[0], header.point_count, analog[counts_channels]

    def _long_frame_counts(self) -> list[int]:
        """Where frame numbers are too high for the header."""
        first, last = (self.numbers(f"TRIAL:ACTUAL_{end}_FIELD") for end in ("START", "END"))
        counts = [self._parameters.number(f"POINT:{name}") for name in ("LONG_FRAMES", "FRAMES")]
        counts = [count for count in counts if count >= WORD]
        if len(last) == 2 and last[1]:
            start = first % WORD @ [1, WORD] if len(first) == 2 else None
            start = self._parameters.header.first_frame if start is None else start
            counts.insert(0, float(last % WORD @ [1, WORD] - start + 1))
        return [int(count) for count in counts]

    def _frames_before_padding(self, held: int) -> int:
        """For a writer that had no way to state more. Zeros fill the last block."""
        size = self._frame_words * self._word_size
        count = BLOCK // size + 1
        offset = self._start + (held - count) * size
        tail = np.fromfile(self.path, np.uint8, count * size, offset=offset)
        return max(WORD - 1, held - (len(tail) - len(np.trim_zeros(tail, "b"))) // size)

    def _require_whole(self, start: int, frame_bytes: int) -> None:
        room = max(0, self.path.stat().st_size - start)
        if room < self.frames * frame_bytes:
            raise InputError(
                f"{self.path} is truncated: it holds {room // frame_bytes} of its "
                f"{self.frames} frames"
            )

    def _count(self, name: str) -> int:
        return int(self._parameters.number(name)) % WORD

    def _labels(self, group: str, count: int) -> list[str]:
        return (self.strings(f"{group}:LABELS") + [""] * count)[:count] if count else []

    def _each_channel(self, name: str, default: float) -> Floats:
        values, count = self.numbers(f"ANALOG:{name}"), len(self.analog_labels)
        if len(values) in (0, 1):
            return np.full(count, values[0] if len(values) else default, float)
        if len(values) < count:
            raise InputError(f"{self.path} is damaged: ANALOG:{name} lacks some channels")
        return values

    def _words(self, start: int, width: int, size: int, columns: NDArray[Any]) -> Floats:
        """(frames, *columns.shape) from frames of `width` words of `size` bytes."""
        values = np.empty((self.frames, *columns.shape))
        if not columns.size:
            return values
        self._require_whole(start, width * size)
        step = max(1, CHUNK // (width * size))
        with self.path.open("rb") as file, np.errstate(invalid="ignore"):
            file.seek(start)
            for at in range(0, self.frames, step):
                data = file.read(min(step, self.frames - at) * width * size)
                block = self._parameters.decoded(data, size).reshape(-1, width)
                values[at : at + step] = block.take(columns, axis=1)
        return values


def _where_seen(words: Floats) -> Floats:
    """Three coordinates, and a fourth word that is negative if they mean nothing."""
    positions = words[..., :3].copy()
    positions[words[..., 3] < 0] = np.nan
    return positions
