"""Our own layout: `t`, and arrays named as the fields of a Walk."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.labfiles.archive import check_archive
from bridge.labfiles.cells import listed
from bridge.labfiles.clock import TIME
from bridge.labfiles.markers import select_markers
from bridge.labfiles.options import Options
from bridge.labfiles.recording import Recording, Timing, chosen_points
from tripcore import InputError
from tripcore.series import ROTATIONS
from tripcore.stored import read_arrays
from tripcore.walk import Floats


def read(path: Path, options: Options) -> Recording:
    check_archive(path)
    arrays = read_arrays(path)
    time = options.time or next((name for name in TIME if name in arrays), "t")
    if time not in arrays and options.rate is None:
        raise InputError(f"it is no walk: it has no '{time}' among {listed(list(arrays))}")
    selection = select_markers([name for name in arrays if arrays[name].ndim > 0], options)
    count = len(arrays[selection.labels[0]])
    markers = [(label, _numbers(arrays, label, count, 3)) for label in selection.labels]
    return Recording(
        "npz", chosen_points(selection, markers),
        Timing(_numbers(arrays, time, count) if time in arrays else None, "s", exact=True),
        units="m",
        z_up=True,
        rotations={name: _numbers(arrays, name, count, 4) for name in ROTATIONS if name in arrays},
        belt=_belt(arrays, count),
        person=_label(arrays, "person"),
        activity=_label(arrays, "activity"),
        source_rate=float(_numbers(arrays, "source_rate")) if "source_rate" in arrays else None,
    )  # fmt: skip


def _label(arrays: Mapping[str, NDArray[Any]], name: str) -> str:
    """One text or number. Any other array of that name is the lab's own, and is passed over."""
    label = arrays.get(name)
    if label is None or label.size != 1 or label.dtype.kind not in "Uiuf":
        return ""
    return str(label.item()).removesuffix(".0")


def _belt(arrays: Mapping[str, NDArray[Any]], count: int) -> Floats | None:
    if "belt_velocity" in arrays:
        belt = _numbers(arrays, "belt_velocity", count, 2)
    elif "belt_speed_series" in arrays:
        belt = np.outer(_numbers(arrays, "belt_speed_series", count), [-1.0, 0.0])
    elif "belt_speed" in arrays:
        shape = (count,) if arrays["belt_speed"].ndim else ()
        belt = np.outer(np.ones(count) * _numbers(arrays, "belt_speed", *shape), [-1.0, 0.0])
    else:
        return None
    return belt if np.isfinite(belt).all() else None


def _numbers(arrays: Mapping[str, NDArray[Any]], name: str, *shape: int) -> Floats:
    array = arrays[name]
    if array.shape != shape or array.dtype.kind not in "fiu":
        raise InputError(
            f"'{name}' must be numbers of shape {shape}, not {array.dtype} of shape {array.shape}"
        )
    return np.asarray(array, dtype=float)
