"""Which columns of a table make up the vertical force under each foot, or on each plate."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from bridge.labfiles.cells import plain
from bridge.labfiles.header import Header
from tripcore.walk import Floats

Sum = tuple[int, ...]  # columns that add up to one force
SHEAR = 0.35  # of the highest force; a foot's vertical force is at least half of both feet's
_FORCE = re.compile(r"force|grf|insole|^(left|right|f?p\d+|plate\d+)?f\d*[xyz]\d*(left|right)?$")
_NOT_FORCE = re.compile(r"moment|torque|cop|p[xyz]$")
_TOTAL = re.compile(r"total|combined|resultant|sum")
_SIDE = re.compile(r"left|right")
_SOLE_PART = re.compile(
    r"heel|(fore|mid|hind|rear)(foot)?|toes?|hallux|arch|ball|meta(tarsal)?\d?|medial|lateral"
)


def is_force(name: str) -> bool:
    quantity = _TOTAL.sub("", plain(name))
    return bool(_FORCE.search(quantity)) and not _NOT_FORCE.search(quantity)


def force_sums(header: Header, columns: Sequence[int]) -> list[Sum]:
    """By name: a plate's corners are added, and so are a sole's parts if it has no total."""
    titles = header.titles
    names = {column: plain(header.names[column]) for column in columns}
    feet = {column: "".join(_SIDE.findall(name)) for column, name in names.items()}
    totalled = {feet[column] for column, name in names.items() if _TOTAL.search(name)} - {""}
    names = {c: name for c, name in names.items() if feet[c] not in totalled or _TOTAL.search(name)}
    corners = _corners(names)
    groups: dict[tuple[str, str, int], list[int]] = defaultdict(list)
    for column in sorted(names.keys() - {column for plate in corners for column in plate}):
        # Plates side by side may all be called Fz, so a name's second use starts another group.
        earlier = sum(names.get(other) == names[column] for other in range(column))
        whose = _TOTAL.sub("", _SOLE_PART.sub("", names[column]))
        groups[titles[column], whose, earlier].append(column)
    return corners + [
        tuple([column for column in group if not _SOLE_PART.search(names[column])][:1] or group)
        for group in groups.values()
    ]


def _corners(names: dict[int, str]) -> list[Sum]:
    """A Kistler plate has z1 to z4 but only two channels for x, unlike four plates."""
    plates: list[Sum] = []
    for stem in dict.fromkeys(name[:-2] for name in names.values() if name.endswith("z1")):
        axes = [name[len(stem)] for name in names.values() if re.fullmatch(rf"{stem}.\d+", name)]
        if 2 * axes.count("x") == axes.count("z"):
            sensors = ([c for c in names if names[c] == f"{stem}z{corner}"] for corner in "1234")
            plates += zip(*sensors, strict=False)
    return plates


def vertical(forces: Floats, header: Header, sums: Sequence[Sum]) -> Floats:
    """Of a plate's three forces the vertical is the largest. A total gives way to its parts."""
    peaks = np.nan_to_num(np.fmax.reduce(abs(forces)))
    large = peaks >= SHEAR * peaks.max()
    titles = header.titles
    labels = [plain(titles[column] + header.names[column]) for column, *_ in sums]
    single = large & [not _TOTAL.search(label) or bool(_SIDE.search(label)) for label in labels]
    forces = forces[:, single if single.any() else large]
    if forces.shape[1] < 3:  # of more, one may be a total that is not named so
        return forces
    largest = np.nansum(abs(forces), axis=0).argmax()
    parts, total = np.delete(forces, largest, axis=1), forces[:, largest]
    is_total = np.nansum(abs(parts.sum(axis=1) - total)) < 0.02 * np.nansum(abs(total))
    return parts if is_total else forces
