"""Uncut signals from files: tables, C3D force plates and .npz."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bridge.floor.force_columns import Sum, force_sums, is_force, vertical
from bridge.labfiles.cells import listed, plain
from bridge.labfiles.clock import COUNTER, TIME, rate_above, seconds_in
from bridge.labfiles.header import Header
from bridge.labfiles.table import open_table
from tripcore import InputError
from tripcore.stored import read_arrays
from tripcore.walk import Floats

_COUNTERS = {"", "subframe", "index", *map(plain, COUNTER)}


@dataclass(frozen=True)
class Signal:
    values: Floats  # (samples, channels)
    rate_hz: float | None  # None if the file does not say
    sensor: str  # "floor", "plate" or, if the file does not say, "force"
    person: str  # the file's label or, without one, its name


def read_signals(path: Path, stripes: int, columns: Sequence[str] = ()) -> list[Signal]:
    """A table of `stripes` columns is a floor's. `columns` names a table's forces."""
    suffix = path.suffix.lower()
    if suffix == ".npz":
        return _read_npz(path)
    return [_read_c3d(path) if suffix == ".c3d" else _read_table(path, stripes, columns)]


def _read_npz(path: Path) -> list[Signal]:
    arrays = read_arrays(path)
    key = next((key for key in ("floor", "force", "signal") if key in arrays), None)
    if key is None:
        raise InputError(f"{path} has no array 'floor', 'force' or 'signal': {listed([*arrays])}")
    values = arrays[key]
    if values.ndim not in (1, 2) or values.dtype.kind not in "fiu" or not values.size:
        raise InputError(f"{path}: '{key}' must be numbers, (samples,) or (samples, channels)")
    values = values.reshape(len(values), -1).astype(float)
    if values.shape[1] > max(len(values), 256):
        raise InputError(f"{path}: '{key}' is {values.shape}; put the samples down its first axis")
    try:
        rate = float(arrays["rate_hz"].item()) if "rate_hz" in arrays else None
        if rate is None and "t" in arrays and arrays["t"].shape == values.shape[:1]:
            rate = _rate_of(arrays["t"].astype(float), "s")
        parts = np.split(values, arrays["offsets"][1:-1]) if "offsets" in arrays else [values]
        people = np.broadcast_to(arrays.get("person", path.stem), len(parts))
    except (IndexError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} needs one 'rate_hz', whole 'offsets', and a 'person' for each part"
        ) from error
    sensor = "floor" if key == "floor" else "force"
    return [Signal(part, rate, sensor, str(who)) for part, who in zip(parts, people, strict=True)]


def _read_c3d(path: Path) -> Signal:
    from bridge.labfiles.c3d_file import C3dFile

    file = C3dFile(path)
    types, channels = file.numbers("FORCE_PLATFORM:TYPE"), file.numbers("FORCE_PLATFORM:CHANNEL")
    used = int(file.numbers("FORCE_PLATFORM:USED").sum())
    if not 0 < used <= len(types) or len(channels) % len(types):
        raise InputError(f"{path} describes no force plates")
    matrices, forces = file.numbers("FORCE_PLATFORM:CAL_MATRIX"), []
    for plate, own in enumerate(channels.reshape(len(types), -1)[:used]):
        if not own.any():  # listed, but not recorded
            continue
        if types[plate] in (1, 2):
            weights = np.eye(6)[2]
        elif types[plate] == 3:  # a sensor at each corner
            weights = np.repeat([0.0, 1.0], 4)
        elif types[plate] == 4 and len(matrices) >= 36 * used:
            weights = matrices[36 * plate + 2 : 36 * (plate + 1) : 6]  # stored column by column
        else:
            raise InputError(
                f"{path}: plate {plate + 1} is of type {types[plate]:g}; types 1 to 3 are read, "
                "and type 4 with its calibration matrix"
            )
        own = own[: len(weights)].astype(int) - 1
        if len(own) < len(weights) or own.min() < 0 or own.max() >= len(file.analog_labels):
            raise InputError(f"{path}: plate {plate + 1} names analog channels that are not there")
        forces.append(file.analog(own.tolist())[:, weights != 0] @ weights[weights != 0])
    if not forces:
        raise InputError(f"{path} holds no force plate's channels")
    return Signal(np.column_stack(forces), file.analog_rate, "plate", path.stem)


def _read_table(path: Path, stripes: int, columns: Sequence[str]) -> Signal:
    table = open_table(path, section="Devices")
    header, clock = table.header, table.header.find(*TIME)
    if columns:
        sums, is_floor = [_named_sum(header, text) for text in columns], False
    else:
        sums, is_floor = _signal_columns(header, clock, stripes)
    if not sums or not all(sums):
        names = listed(header.names) if any(header.names) else "no header"
        raise InputError(
            f"{path}: give each foot's or plate's vertical force with --column NAME or NUMBER (a "
            f"floor has {stripes} columns); it has {names}"
        )
    chosen = [column for each in sums for column in each]
    if clock is None:
        values, rate = table.numbers(chosen), rate_above(header)
    else:
        values = table.numbers([*chosen, clock])
        values, rate = values[:, :-1], _rate_of(values[:, -1], header.units[clock])
    if len(sums) < len(chosen):
        values = np.add.reduceat(values, np.cumsum([0, *map(len, sums[:-1])]), axis=1)
    if not (is_floor or columns):
        values = vertical(values, header, sums)
    return Signal(values, rate, "floor" if is_floor else "force", path.stem)


def _named_sum(header: Header, text: str) -> Sum:
    """The columns of 'Fz', '4' or 'Fz1+Fz2'; none if one of them is not there."""
    numbered = {str(column + 1): column for column in range(len(header.names))}
    names = [text] if text in header.names else [name.strip() for name in text.split("+")]
    found = [numbered.get(name, header.find(name) if name else None) for name in names]
    return () if None in found else tuple(column or 0 for column in found)


def _signal_columns(header: Header, clock: int | None, stripes: int) -> tuple[list[Sum], bool]:
    """The columns that may hold force, and whether they are a floor's stripes."""
    names = header.names
    others = [
        column
        for column, name in enumerate(names)
        if column != clock and not (any(names) and plain(name) in _COUNTERS)
    ]
    forces = [column for column in others if is_force(names[column])]
    is_floor = len(others) == stripes and len(forces) in (0, stripes)
    if forces and not is_floor:
        return force_sums(header, forces), False
    few = len(others) <= (2 if any(names) else 1)  # with no header, one of two may be the time
    return [(column,) for column in others if is_floor or few], is_floor


def _rate_of(times: Floats, unit: str) -> float | None:
    """None unless the stamps rise evenly, jitter aside."""
    rows = np.flatnonzero(np.isfinite(times))
    if len(rows) < 2 or not times[rows[-1]] > times[rows[0]]:
        return None
    elapsed, rows = times[rows] - times[rows[0]], rows - rows[0]
    step = elapsed[-1] / rows[-1]
    if step == 1 and not unit:  # a count of samples
        return None
    scale = seconds_in(unit, step)
    is_even = scale * abs(elapsed - step * rows).max() < max(0.2, 0.005 * scale * elapsed[-1])
    return float(f"{1 / (step * scale):.5g}") if is_even else None
