"""What every format's reader hands over: the file's own numbers, and what it says about them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from bridge.labfiles.faults import Fault
from bridge.labfiles.markers import Selection
from tripcore.series import seen
from tripcore.walk import Floats

MISSING_FROM = 9999999.0  # and up: NDI writes -3.7e28 for a hidden marker, and Cortex 9999999
MOST_OVERLAP = 0.1  # of a trajectory, with another that is a piece of the same marker


@dataclass(frozen=True)
class Timing:
    stamps: Floats | None = None
    stamp_unit: str = ""
    counter: Floats | None = None  # of frames
    rate: float | None = None  # Hz
    exact: bool = False  # the stamps are kept just as they are


@dataclass(frozen=True)
class Body:
    points: Mapping[str, Floats]  # by the Walk's field; (N, 3) in the file's units and axes
    sources: Mapping[str, str]  # the markers that each point came from
    faults: tuple[Fault, ...] = ()
    subject: str = ""  # the markers' prefix


@dataclass(frozen=True)
class Recording:
    kind: str
    body: Body
    timing: Timing
    units: str | None = None
    z_up: bool = False  # the format fixes the axes, so they are kept
    rotations: Mapping[str, Floats] = field(default_factory=dict)
    belt: Floats | None = None  # (N,) m/s, backwards; or (N, 2), with the format's axes
    faults: tuple[Fault, ...] = ()
    person: str = ""  # from a field of the format's own, as are the next two
    activity: str = ""
    source_rate: float | None = None


def chosen_points(selection: Selection, trajectories: Iterable[tuple[str, Floats]]) -> Body:
    """`trajectories`: a label and (N, 3), for each that bears one of the selection's labels.

    Those of one label that take turns are the pieces of one marker, and are joined.
    """
    markers: dict[str, Floats] = {}
    rivals = []
    for label, position in trajectories:
        piece = _without_fillers(position)
        marker = markers.setdefault(label, piece)
        if marker is not piece:
            known, offered = seen(marker), seen(piece)
            both = known & offered
            if both.sum() <= MOST_OVERLAP * offered.sum():
                marker[~known] = piece[~known]
            elif not np.allclose(marker[both], piece[both]):
                rivals.append(label)
    points, sources, subject = selection.points(markers)
    used = {label for source in sources.values() for label in source.split("+")}
    shared = ", ".join(sorted(used.intersection(rivals)))
    faults = (Fault(f"several markers are named {shared}: the first is read"),) if shared else ()
    return Body(points, sources, faults, subject)


def _without_fillers(position: Floats) -> Floats:
    """A marker that is absurdly far, or has one value such as 0 on every axis, was not seen."""
    marker = np.ascontiguousarray(position)
    x, y, z = marker.T
    near = np.abs(marker) @ np.ones(3) < MISSING_FROM
    marker[np.flatnonzero(((x == y) & (y == z)) | ~near)] = np.nan
    return marker
