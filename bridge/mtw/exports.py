"""MT Manager's text exports: one file a sensor."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bridge.labfiles.cells import listed
from bridge.labfiles.clock import counter_step, frame_numbers
from bridge.labfiles.options import stated_rate
from bridge.labfiles.table import Table, open_table
from bridge.mtw.samples import Sample
from tripcore import InputError
from tripcore.series import seen
from tripcore.walk import Floats

MOTION = tuple(f"{quantity}_{axis}" for quantity in ("Acc", "Gyr") for axis in "XYZ")
FINE_TICKS = 10_000  # a second, in SampleTimeFine
FASTEST_TURN = 40.0  # rad/s, beyond an MTw's range
MOST_REPEATS = 0.05  # of a file's packets


@dataclass(frozen=True)
class _Export:
    first_counter: int
    frames: Floats
    motion: Floats  # (N, 6): acceleration, angular rate
    rate: float


def read_exports(left: Path, right: Path, rate: float | None = None) -> Iterator[Sample]:
    """Both sensors' samples in the order of time, matched by the station's packet counter."""
    if left.samefile(right):
        raise InputError(f"{left} is given for both feet")
    first, second = _read(left, rate), _read(right, rate)
    later = counter_step(first.first_counter, second.first_counter)
    if first.rate != second.rate or not -second.frames[-1] < later < first.frames[-1]:
        raise InputError(
            f"{left} and {right} are not of one recording: their rates or counters differ"
        )
    return heapq.merge(_samples(first, 0, max(0, -later)), _samples(second, 1, max(0, later)))


def _samples(export: _Export, side: int, start: int) -> Iterator[Sample]:
    for frame, row in zip(export.frames.tolist(), export.motion, strict=True):
        values = row.tolist()
        yield Sample((start + frame) / export.rate, side, values[:3], values[3:])


def _read(path: Path, rate: float | None) -> _Export:
    table = open_table(path)
    names = ("PacketCounter", *MOTION)
    columns = [column for name in names if (column := table.header.find(name)) is not None]
    if len(columns) < len(names):
        raise InputError(
            f"{path} needs the columns {', '.join(names)}: export the packet counter, acceleration "
            f"and rate of turn. It has: {listed(table.header.names)}"
        )
    values = table.numbers(columns)
    whole = seen(values)
    if whole.sum() < 2:
        raise InputError(f"{path} has fewer than two whole samples")
    whole[whole] = _first_arrivals(values[whole, 0])
    counter, motion = values[whole, 0], values[whole, 1:]
    try:
        frames = frame_numbers(counter, len(counter))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    force = np.percentile(np.linalg.norm(motion[:, :3], axis=1), 25)
    if not 7 < force < 14 or np.abs(motion[:, 3:]).max() > FASTEST_TURN:
        raise InputError(f"{path} is not in m/s2 with gravity and in rad/s, as MT Manager writes")
    rate = rate or _rate(table, whole, frames, motion[:, :3])
    return _Export(int(counter[0]), frames, motion, rate)


def _first_arrivals(counter: Floats) -> np.ndarray:
    """The radio may deliver a packet twice. Many repeats are a restart, and stay to be refused."""
    steps = map(counter_step, counter[:-1].tolist(), counter[1:].tolist())
    first = np.zeros(len(counter), bool)
    first[np.unique(np.cumsum([0, *steps]), return_index=True)[1]] = True
    return first if first.mean() >= 1 - MOST_REPEATS else np.ones_like(first)


def _rate(table: Table, whole: np.ndarray, frames: Floats, force: Floats) -> float:
    """From the header, from the fine time, or from how long a velocity increment took."""
    header, rate = table.header, stated_rate(table.header.setting("update rate", "sample rate"))
    fine, increment = header.find("SampleTimeFine"), header.find("VelInc_Z")
    if rate is None and fine is not None and header.first_row[fine]:
        ticks = np.diff(table.numbers([fine])[whole, 0]) / np.diff(frames)
        usual = ticks[np.abs(ticks - np.median(ticks)) <= 1]
        rate = round(FINE_TICKS / float(usual.mean()), 1) if usual.sum() > 0 else None
    if rate is None and increment is not None:
        gained = table.numbers([increment])[whole, 0]
        some = np.abs(gained) > 0
        rate = round(float(np.median(force[some, 2] / gained[some]))) if some.any() else None
    if rate is None or rate < 10:
        raise InputError(f"{table.path} does not show its rate: give it with --rate")
    return rate
