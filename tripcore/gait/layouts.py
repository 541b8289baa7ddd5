"""NumPy types that mirror the structs of the .pxd files, where their fields are explained.

Every copy between the two checks their sizes (structs.pxd).
"""

from typing import Any

import numpy as np

from tripcore.gait.basis import PATH_POINTS
from tripcore.gait.bodies import BODY

CONTEXT, OUTPUTS = 92, 12
DEVIATIONS, ANKLE_DEVIATIONS, PHASES = 28, 20, 7
INPUTS, HIDDEN, ANSWERS, LINEAR = 128, 128, 128, 16
GO_ON, STOP, TURN_OUT, TURN_IN, STEP_HIGH = MANOEUVRES = range(5)
BASIS, WEIGHTS, CHANNELS, SHAPE, TERMS = 10, 30, 5, 53, 9


def _struct(*fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields), align=True)


def _floats(**shapes: int | tuple[int, ...]) -> np.dtype[np.void]:
    return _struct(*[(name, "f4", shape) for name, shape in shapes.items()])


PRIOR = _floats(
    first=(INPUTS, HIDDEN),
    second=(HIDDEN, HIDDEN),
    second_bias=HIDDEN,
    last=(HIDDEN, ANSWERS),
    last_bias=ANSWERS,
    linear=(INPUTS, LINEAR),
    widening=3,
    moments=(2, PHASES, DEVIATIONS, DEVIATIONS + 4),
    slopes=(2, PHASES, DEVIATIONS, OUTPUTS),
    shape_model=(TERMS, SHAPE),
    inferred_style=(WEIGHTS, SHAPE),
    weight_covariance=(WEIGHTS, WEIGHTS),
    path_variance=(CHANNELS, PATH_POINTS),
)
SAMPLE = _struct(("body", BODY), ("assisted", "u1", 2))
LOGGED = _struct(("body", BODY), ("profile", "i4"), ("assisted", "u1", 2))
MOMENT = _struct(
    ("time", "f8"),
    ("origin", "f8", 3),
    ("heading", "f8", 2),
    ("outward", "f8"),
    ("cues", "f4", DEVIATIONS + 8),
    ("steps", "f4"),
    ("nearness", "f4"),
    ("has_pelvis", "f4"),
    ("deviation", "f4", DEVIATIONS),
    ("template", "f4", OUTPUTS),
    ("usual", "f4", OUTPUTS),
)
MEASURED = _struct(
    ("side", "i4"),
    ("has", "u4"),
    ("lifted_at", "f8"),
    ("landed_at", "f8"),
    ("landing", "f8", 3),
    *[(name, "f4") for name in ("length", "swing_time", "rise", "beside")],
    ("terms", "f4", TERMS),
    ("passes", "f4"),
    ("lift", "f4"),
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
FORECAST = _struct(
    ("time", "f8"),
    ("reasons", "u4"),
    ("count", "i4"),
    ("swings", _SWING, 3),
    ("others", _struct(("count", "i4"), ("swings", _SWING, 6))),
)
