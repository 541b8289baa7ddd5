"""Native messages to and from bytes, for programs outside the loop."""

import math
import struct
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from bridge.wire.layouts import (
    COMMAND,
    FEET,
    LAYOUTS,
    LONG_FEET,
    MARKERS,
    PLAN,
    VERSION,
    Command,
    Has,
    Layout,
)
from tripcore.errors import InputError

_OPTIONAL = {
    Has.TOES: ("left_toe", "right_toe"),
    Has.FOOT_ROTATIONS: ("left_rotation", "right_rotation"),
    Has.PELVIS: ("pelvis",),
    Has.PELVIS_ROTATION: ("pelvis_rotation",),
}
OPTIONAL_BODY_FIELDS = tuple(name for names in _OPTIONAL.values() for name in names)
_FEET = (None, "left", "right")
_KINDS = {struct.pack(f"{o}d", kind): (o, LAYOUTS[kind]) for kind in LAYOUTS for o in "<>"}


def pack(layout: Layout, *, big_endian: bool = False, **fields: ArrayLike) -> bytes:
    """Any message, from its fields by name. Those left out are 0."""
    values = np.zeros(layout.size)
    for name, field in fields.items():
        if name not in layout.slots:
            raise InputError(f"the {layout.name} message has no field {name}")
        slots, given = values[layout.slots[name]], np.ravel(field)
        if given.size != slots.size:
            raise InputError(f"{name} takes {slots.size} values, not {given.size}")
        slots[:] = given
    return pack_values(layout, values[2:].tolist(), big_endian=big_endian)


def pack_values(layout: Layout, values: Sequence[float], *, big_endian: bool = False) -> bytes:
    """Any message, from all of its values in order, `sequence` first."""
    if not all(map(math.isfinite, values)):
        raise InputError(f"the {layout.name} message cannot carry NaN or infinity")
    return struct.pack(f"{'<>'[big_endian]}{layout.size}d", layout.kind, VERSION, *values)


def unpack(datagram: bytes) -> SimpleNamespace:
    """Any message, in either byte order: each field by name, as a float or a tuple of floats."""
    if datagram[:8] not in _KINDS:
        raise InputError("the datagram does not start with the kind of a native message")
    order, layout = _KINDS[datagram[:8]]
    if len(datagram) != 8 * layout.size:
        raise InputError(f"{layout.name} takes {8 * layout.size} bytes, not {len(datagram)}")
    values = struct.unpack(f"{order}{layout.size}d", datagram)
    if values[1] != VERSION:
        raise InputError(f"the {layout.name} message has version {values[1]:g}, not {VERSION}")
    if not all(map(math.isfinite, values)):
        raise InputError(f"the {layout.name} message holds NaN or infinity")
    fields = {name: values[slots] for name, slots in layout.slots.items()}
    return SimpleNamespace(**{name: v if len(v) > 1 else v[0] for name, v in fields.items()})


def pack_feet(
    sequence: int,
    time: float,
    left_ankle: ArrayLike,
    right_ankle: ArrayLike,
    *,
    big_endian: bool = False,
    **optional: ArrayLike | None,
) -> bytes:
    """Feet or, given any of OPTIONAL_BODY_FIELDS, long feet. None and NaN leave a part out."""
    if unknown := optional.keys() - set(OPTIONAL_BODY_FIELDS):
        raise InputError(f"the feet messages have no field {min(unknown)}")
    given = {k: v for k, v in optional.items() if v is not None and np.isfinite(v).all()}
    parts = [part for part, names in _OPTIONAL.items() if given.keys() >= set(names)]
    fields: dict[str, Any] = {name: given[name] for part in parts for name in _OPTIONAL[part]}
    if parts:
        fields["has"] = sum(parts)
    fields.update(sequence=sequence, time=time, left_ankle=left_ankle, right_ankle=right_ankle)
    return pack(LONG_FEET if parts else FEET, big_endian=big_endian, **fields)


def pack_markers(sequence: int, time: float, positions: ArrayLike) -> bytes:
    """`positions` is (3, 3), a marker a row, in metres. A row with NaN is a hidden marker."""
    rows = np.asarray(positions, float)
    if rows.shape != (3, 3):
        raise InputError(f"marker positions must have the shape (3, 3), not {rows.shape}")
    seen = np.isfinite(rows).all(axis=1)
    rows = np.where(seen[:, None], rows, 0)
    return pack(MARKERS, sequence=sequence, time=time, visible=seen @ [1, 2, 4], positions=rows)


def pack_command(number: int, code: Command, first: float = 0, second: float = 0) -> bytes:
    """A command is carried out once however often it is sent, so give each a new `number`."""
    return pack(COMMAND, sequence=number, code=code, values=(first, second))


def pack_plan(
    number: int,
    foot: Literal["left", "right"] | None,
    length: float = 0,
    duration: float = 0,
    clearance: float = 0,
    width: float = 0,
    rise: float = 0,
) -> bytes:
    """As `Controller.plan_step`. Give each plan a new `number`, from 1; no foot cancels."""
    if foot not in _FEET:
        raise InputError(f'a planned step\'s foot must be "left", "right" or None, not {foot!r}')
    return pack_values(
        PLAN, [number, 0, _FEET.index(foot), length, duration, clearance, width, rise]
    )
