"""What every format's reader hands over: the file's own numbers, and what it says about them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from bridge.labfiles.markers import Selection
from tripcore.walk import Floats

MISSING_FROM = 9999999.0  # and up: NDI writes -3.7e28 for a hidden marker, and Cortex 9999999


@dataclass(frozen=True)
class Timing:
    stamps: Floats | None = None
    stamp_unit: str = ""
    counter: Floats | None = None  # of frames
    rate: float | None = None  # Hz
    exact: bool = False  # the stamps are kept just as they are


@dataclass(frozen=True)
class Recording:
    kind: str
    points: Mapping[str, Floats]  # by the Walk's field; (N, 3) in the file's units and axes
    sources: Mapping[str, str]  # the markers that each point came from
    timing: Timing
    units: str | None = None
    z_up: bool = False  # the format fixes the axes, so they are kept
    rotations: Mapping[str, Floats] = field(default_factory=dict)
    belt: Floats | None = None  # (N,) m/s, backwards; or (N, 2), with the format's axes


def chosen_points(
    selection: Selection, positions: Iterable[Floats]
) -> tuple[dict[str, Floats], dict[str, str]]:
    """`positions`: (N, 3) for each label.

    A marker that is absurdly far, or has one filler such as 0 or -9999 on every axis, was not seen.
    """
    markers = {}
    for label, position in zip(selection.labels, positions, strict=True):
        marker = markers[label] = np.ascontiguousarray(position)
        x, y, z = marker.T
        near = np.abs(marker) @ np.ones(3) < MISSING_FROM
        marker[np.flatnonzero(((x == y) & (y == z)) | ~near)] = np.nan
    return selection.points(markers)
