"""A walk as the rows of Body structs that the compiled code reads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tripcore.walk import Walk

BODY = np.dtype(
    [
        ("time", "f8"),
        ("ankle", "f8", (2, 3)),
        ("toe", "f8", (2, 3)),
        ("foot_rotation", "f8", (2, 4)),
        ("pelvis", "f8", 3),
        ("pelvis_rotation", "f8", 4),
        ("has", "u4"),
    ],
    align=True,
)


def bodies_of(walk: Walk) -> NDArray[Any]:
    """One row for each sample that has both ankles. A part that is NaN is left out of its row."""
    bodies = np.zeros(len(walk.t), BODY)
    bodies["time"] = walk.t
    bodies["ankle"] = np.stack([walk.left_ankle, walk.right_ankle], axis=1)
    parts = {  # in the order of the bits of Body.has
        "toe": [walk.left_toe, walk.right_toe],
        "foot_rotation": [walk.left_rotation, walk.right_rotation],
        "pelvis": [walk.pelvis],
        "pelvis_rotation": [walk.pelvis_rotation],
    }
    for bit, (name, tracks) in enumerate(parts.items()):
        given = [track for track in tracks if track is not None]
        if len(given) == len(tracks):
            values = np.hstack(given)
            known = np.isfinite(values).all(axis=1)
            bodies[name][known] = values[known].reshape(-1, *BODY[name].shape)
            bodies["has"][known] |= 1 << bit
    return np.asarray(bodies[np.isfinite(bodies["ankle"]).all(axis=(1, 2))])
