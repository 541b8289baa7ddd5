"""NumPy types that mirror the structs of the .pxd files, where their fields are explained.

Every copy between the two checks their sizes (structs.pxd).
"""

from typing import Any

import numpy as np

from tripcore.gait.basis import PATH_POINTS

CONTEXT, WITHOUT_PELVIS, OUTPUTS = 64, 56, 12
KNOTS, DEVIATIONS, ANKLE_DEVIATIONS, PHASES = 16, 28, 20, 7
INPUTS, HIDDEN, ANSWERS = 92, 96, 32
BASIS, WEIGHTS, CHANNELS, SHAPE, TERMS = 10, 30, 5, 53, 6


def _struct(*fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields), align=True)


def _floats(**shapes: int | tuple[int, ...]) -> np.dtype[np.void]:
    return _struct(*[(name, "f4", shape) for name, shape in shapes.items()])


_MOMENTS = (2, PHASES, DEVIATIONS, DEVIATIONS + 4)

PRIOR = _floats(
    first=(INPUTS, HIDDEN),
    second=(HIDDEN, HIDDEN),
    second_bias=HIDDEN,
    last=(INPUTS + HIDDEN, ANSWERS),
    moments=_MOMENTS,
    slopes=(2, PHASES, DEVIATIONS, OUTPUTS),
    outcome_variance=(2, PHASES, OUTPUTS),
    shape_model=(TERMS, SHAPE),
    inferred_style=(WEIGHTS, SHAPE),
    weight_covariance=(WEIGHTS, WEIGHTS),
    path_variance=(CHANNELS, PATH_POINTS),
)
LEARNED = _floats(
    steps=2,
    pelvis_steps=2,
    pace=2,
    knots=(2, KNOTS, CONTEXT + 4),
    moments=_MOMENTS,
    swings=2,
    shape_offsets=(2, SHAPE),
    shape_scatter=CHANNELS,
    landing_scatter=2,
)
MOMENT = _struct(
    ("time", "f8"),
    ("origin", "f8", 3),
    ("heading", "f8", 2),
    ("outward", "f8"),
    ("context", "f4", CONTEXT),
    ("steps", "f4"),
    ("phase", "f4"),
    ("nearness", "f4"),
    ("has_pelvis", "f4"),
    ("deviation", "f4", DEVIATIONS),
    ("usual", "f4", OUTPUTS),
    ("predicted", "f4", 4),
)
MEASURED = _struct(
    ("side", "i4"),
    ("has", "u4"),
    ("lifted_at", "f8"),
    ("landed_at", "f8"),
    ("landing", "f8", 3),
    ("length", "f4"),
    ("terms", "f4", TERMS),
    ("shape", "f4", SHAPE),
)
_SWING = _struct(
    *[(name, "i4") for name in ("foot", "under_way", "first_ahead", "triggered")],
    ("weight", "f4"),
    *[(f"{name}_in", "f4") for name in ("start", "end", "toe_off", "heel_strike", "landing")],
    ("toe_clearance", "f4"),
    ("direction", "f4", 2),
    ("origin", "f8", 3),
    ("landing", "f8", 3),
    ("landing_cov", "f8", (3, 3)),
    ("path", "f4", (3, PATH_POINTS)),
    ("spread", "f4", (3, PATH_POINTS)),
    *[(name, "f4", PATH_POINTS) for name in ("pitch", "pitch_spread", "yaw")],
    ("response", "f4", (3, PATH_POINTS)),
)
FORECAST = _struct(("time", "f8"), ("reasons", "u4"), ("count", "i4"), ("swings", _SWING, 3))
