"""Labs' own files, read into one Walk."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from bridge.labfiles.series import POINTS, ROTATIONS
from tripcore import Walk
from tripcore.stored import PathLike, read_arrays


def read_walk(path: PathLike, *, mapping: Mapping[str, str] | None = None) -> Walk:
    arrays = read_arrays(path)
    if "com" in arrays:
        arrays.setdefault("pelvis", arrays["com"])
    fields = {name: arrays[name].astype(float) for name in POINTS + ROTATIONS if name in arrays}
    t = arrays["t"].astype(float)
    speed = arrays.get("belt_speed_series", arrays.get("belt_speed"))
    belt = None if speed is None else np.outer(np.broadcast_to(speed, t.shape), [-1.0, 0.0])
    return Walk(t, **fields, belt_velocity=belt, name=Path(path).stem)
