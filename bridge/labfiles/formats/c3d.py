"""C3D marker trajectories, and the origins of segment poses."""

from pathlib import Path

from bridge.labfiles.c3d_file import C3dFile
from bridge.labfiles.markers import select_markers
from bridge.labfiles.options import Options, length_unit
from bridge.labfiles.recording import Recording, Timing, chosen_points
from tripcore import InputError
from tripcore.walk import Floats

NOT_POSITIONS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS")  # stored as points too


def read(path: Path, options: Options) -> Recording:
    file = C3dFile(path)
    modelled = {label for kind in NOT_POSITIONS for label in file.strings(f"POINT:{kind}")}
    labels = [label for label in file.point_labels if label not in modelled] + file.pose_labels
    if not labels or not file.frames:
        raise InputError("it holds no marker trajectories")
    selection = select_markers(labels, options)
    wanted = set(selection.labels)
    trajectories: list[tuple[str, Floats]] = []
    for names, fetch in ((file.point_labels, file.points), (file.pose_labels, file.pose_origins)):
        picked = {at: name for at, name in enumerate(names) if name in wanted}
        trajectories += zip(picked.values(), fetch(list(picked)).swapaxes(0, 1), strict=True)
    units = length_unit("".join(file.strings("POINT:UNITS")[:1]))
    subjects = [name for name in file.strings("SUBJECTS:NAMES") if name]
    return Recording(
        "C3D", chosen_points(selection, trajectories), Timing(rate=file.rate), units,
        person=subjects[0] if len(subjects) == 1 else "",
    )  # fmt: skip
