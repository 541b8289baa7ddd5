"""C3D marker trajectories."""

from pathlib import Path

from bridge.labfiles.c3d_file import C3dFile
from bridge.labfiles.markers import select_markers
from bridge.labfiles.options import Options, length_unit
from bridge.labfiles.recording import Recording, Timing, chosen_points
from tripcore import InputError

NOT_POSITIONS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS")  # stored as points too


def read(path: Path, options: Options) -> Recording:
    file = C3dFile(path)
    modelled = {label for kind in NOT_POSITIONS for label in file.strings(f"POINT:{kind}")}
    labels = [label for label in file.point_labels if label not in modelled]
    if not labels or not file.frames:
        raise InputError("it holds no marker trajectories")
    selection = select_markers(labels, options)
    positions = file.points([file.point_labels.index(label) for label in selection.labels])
    points, sources = chosen_points(selection, positions.swapaxes(0, 1))
    units = length_unit("".join(file.strings("POINT:UNITS")[:1]))
    return Recording("C3D", points, sources, Timing(rate=file.rate), units)
