"""Which columns of a table hold which marker, and which the time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bridge.labfiles.cells import is_number, is_word, listed, plain, split_unit
from bridge.labfiles.clock import ASK_FOR_RATE, COUNTER, TIME, rate_above
from bridge.labfiles.faults import Fault
from bridge.labfiles.header import Header, Row, used_width
from bridge.labfiles.markers import select_markers
from bridge.labfiles.options import Options, length_unit, stated_rate
from bridge.labfiles.recording import Recording, Timing, chosen_points
from tripcore import InputError
from tripcore.walk import Floats

BELTS = ("belt speed", "left belt speed", "right belt speed", "treadmill speed")
_AXIS_ALONE = re.compile(r"(?:pos(?:ition)?[ _.]?)?([xyz])\d*", re.IGNORECASE)
_AXIS_LAST = re.compile(
    r"(.+?)(?:[ _.:\-]*pos(?:ition)?|_t)?[ _.:\-(\[]*([xyz])[)\]]?", re.IGNORECASE
)
_AXIS_FIRST = re.compile(r"(?:pos(?:ition)?[ _.]?)?([xyz])[ _.:\-]+(.+)", re.IGNORECASE)
_AXIS_NUMBER = re.compile(r"(.+)_([123])")  # as MATLAB's writetable names a matrix's columns
Markers = dict[str, tuple[int, ...]]  # a label: its x, y and z columns, and those of its namesakes


@dataclass(frozen=True)
class Layout:
    kind: str
    markers: Markers
    time: int | None = None
    time_unit: str = ""
    counter: int | None = None
    rate: float | None = None
    units: str | None = None
    frames: str | None = None  # how many rows the header promises
    stacked: bool = False  # each name stands over an X, a Y and a Z


def read_columns(
    header: Header, layout: Layout, numbers: Callable[[Sequence[int]], Floats], options: Options
) -> Recording:
    if not layout.markers:
        raise InputError(
            "found no markers: they need a column each for x, y and z, named like left_ankle_x. "
            f"The columns are: {listed(header.names)}"
        )
    selection = select_markers(list(layout.markers), options)
    spatial = [column for label in selection.labels for column in layout.markers[label]]
    time = layout.time if options.time is None else header.find(split_unit(options.time)[0])
    if options.time is not None and time is None:
        raise InputError(f"it has no column '{options.time}', only {listed(header.names)}")
    if options.rate is not None:
        time = None
    elif time is not None and any(":" in cell for cell in header.first_row[time : time + 1]):
        raise InputError(
            f"its times, such as {header.first_row[time]}, are no numbers; {ASK_FOR_RATE}"
        )
    belts = [column for name in BELTS if (column := header.find(name)) is not None]
    others = [column for column in (time, layout.counter, *belts) if column is not None]
    values = numbers(spatial + others)
    faults = []
    if layout.frames and layout.frames.isdecimal() and len(values) < int(layout.frames) - 1:
        held = f"{len(values)} of the {layout.frames} frames that its header states"
        faults.append(Fault(f"it holds {held}: it was trimmed, or is truncated"))
    if time is not None:
        values = _without_repeats(values, values[:, len(spatial)])
    by_column = dict(zip(others, values[:, len(spatial) :].T, strict=True))
    timing = Timing(
        stamps=None if time is None else by_column[time],
        stamp_unit=layout.time_unit if time is None or options.time is None else header.units[time],
        counter=None if layout.counter is None else by_column[layout.counter],
        rate=layout.rate,
    )
    labels = [label for label in selection.labels for _ in layout.markers[label][::3]]
    positions = np.hsplit(values[:, : len(spatial)], len(labels))
    body = chosen_points(selection, zip(labels, positions, strict=True))
    units = layout.units or length_unit(header.units[spatial[0]] if header.units else None)
    belt = values[:, -len(belts) :].mean(axis=1) if belts else None
    return Recording(layout.kind, body, timing, units, belt=belt, faults=tuple(faults))


def _without_repeats(values: Floats, stamps: Floats) -> Floats:
    """A logger may write one sample twice, and the second row would shift the clock."""
    again = np.flatnonzero(stamps[1:] == stamps[:-1]) + 1
    same = np.isclose(values[again], values[again - 1], rtol=0, atol=0, equal_nan=True).all(axis=1)
    return np.delete(values, again[same], axis=0) if same.any() else values


def find_layout(header: Header) -> Layout:
    rate = rate_above(header)
    # An editor may have turned one row's tabs into spaces.
    rows = [row[0].split() if used_width(row) == 1 else row for row in header.above]
    for at, row in enumerate(rows):
        if plain(row[0]) == "markernames":
            return _qualisys(header, [name for name in row[1:] if name], rate)
        if plain(row[0]) == "datarate" and at + 2 < len(header.above):
            return _trc(rows[at:])
    stacked = _stacked(header.above)
    time, time_unit = _column(header, TIME)
    return Layout(
        "table", stacked or _flat(header.names), time, time_unit, _column(header, COUNTER)[0], rate,
        length_unit(header.setting("length units", "units", "unit")) or _unit_row(header),
        stacked=bool(stacked),
    )  # fmt: skip


def _column(header: Header, names: Sequence[str]) -> tuple[int | None, str]:
    """A column and its unit. Under a header of several rows, its name may be in any of them."""
    if (column := header.find(*names)) is not None:
        return column, header.units[column]
    for row in header.above[-3:]:
        for column, cell in enumerate(row[:3] if used_width(row) > 6 else []):
            name, unit = split_unit(cell)
            if plain(name) in map(plain, names):
                return column, unit
    return None, ""


def _unit_row(header: Header) -> str | None:
    return length_unit(header.above[-1][used_width(header.above[-1]) - 1]) if header.above else None


def _triples(names: Row, first: int) -> Markers:
    markers: Markers = {}
    for n, name in enumerate(names):
        markers[name] = (*markers.get(name, ()), *range(first + 3 * n, first + 3 * n + 3))
    return markers


def _trc(rows: list[Row]) -> Layout:
    """Keys, their values, then 'Frame#', 'Time' and a name for every three columns."""
    keys, values, names = rows[:3]
    settings = dict(zip(map(plain, keys), values, strict=False))
    spaced = names[2 : used_width(names)]
    if any(spaced[1::3]) or any(spaced[2::3]):
        spaced = [name for name in spaced if name]
    else:
        spaced = spaced[::3]  # a marker with no name keeps its columns
    return Layout(
        "TRC", _triples(spaced, 2), 1, "s", 0, stated_rate(settings.get("datarate")),
        length_unit(settings.get("units")), settings.get("numframes"),
    )  # fmt: skip


def _qualisys(header: Header, names: Row, rate: float | None) -> Layout:
    """Track Manager's TSV. The frame and time columns, and the row of names, are optional."""
    first = 2 if header.find("frame") == 0 or len(header.first_row) % 3 == 2 else 0
    markers = (
        (_flat(header.names) if header.find(f"{names[0]} x") is not None else {}) if names else {}
    )
    return Layout(
        "Qualisys TSV", markers or _triples(names, first), counter=0 if first else None, rate=rate,
        units="mm", frames=header.setting("no of frames"),
    )  # fmt: skip


def _flat(names: Row) -> Markers:
    """One name a column: 'LANK_X', 'LeftFoot.PosX', 'Right Foot (x)', 'x_lank' or 'lank_1'."""
    axes: dict[str, dict[str, int]] = {}
    labels: dict[str, str] = {}
    wider = {name[:-2] for name in names if name.endswith(("_0", "_4"))}  # as a quaternion is
    for column, name in enumerate(names):
        if found := _AXIS_FIRST.fullmatch(name[:200]):
            axis, label = found.groups()
        elif found := _AXIS_LAST.fullmatch(name[:200]):
            label, axis = found.groups()
        elif (found := _AXIS_NUMBER.fullmatch(name)) and found[1] not in wider:
            label, axis = found[1], "xyz"[int(found[2]) - 1]
        else:
            continue
        label = labels.setdefault(plain(label), label)
        axes.setdefault(label, {}).setdefault(axis.lower(), column)
    return {label: (at["x"], at["y"], at["z"]) for label, at in axes.items() if len(at) == 3}


def _stacked(above: list[Row]) -> Markers:
    """A row of X, Y, Z under a row of names: Vicon, Motive, Visual3D, and pandas' two levels."""
    for at in range(len(above) - 1, max(0, len(above) - 4), -1):
        axes = [_AXIS_ALONE.fullmatch(split_unit(cell)[0]) for cell in above[at]]
        if sum(map(bool, axes)) >= 6:
            break
    else:
        return {}
    titled = {plain("".join(row[:2])): row for row in above[:at]}
    quantity = next((row for row in above[:at] if "position" in map(plain, row[2:])), [])
    firsts = [column for column, axis in enumerate(axes) if axis and axis[1] in "xX"]
    telling = max(above[:at][::-1][:4], key=lambda row: _words_among(row, firsts))
    rows = (titled.get("name", telling), quantity, titled.get("type", []))
    names, quantities, types = (row + [""] * len(axes) for row in rows)
    name, found = "", []
    for column, axis in enumerate(axes):
        name = names[column] or name
        if axis and not is_number(name) and plain(quantities[column]) in ("", "position"):
            # Motive lists a measured marker after its fitted twin, and the measured one counts.
            found.append((plain(types[column]) != "marker", column, f"{name} {axis[1]}"))
    found.sort()
    markers = _flat([name for _, _, name in found])
    return {label: tuple(found[at][1] for at in triple) for label, triple in markers.items()}


def _words_among(row: Row, columns: list[int]) -> int:
    return len({row[column] for column in columns if column < len(row) and is_word(row[column])})
