"""The records of events.pxd as NumPy types. A test holds the two together, field by field."""

from typing import Any

import numpy as np


def _struct(*fields: Any) -> np.dtype[np.void]:
    return np.dtype(list(fields), align=True)


_FOOT = _struct(
    ("predicted", "i4"),
    ("swinging", "i4"),
    ("landing", "f8", 3),
    ("landing_cov", "f8", (3, 3)),
    ("landing_in", "f8"),
    ("toe_off_in", "f8"),
    ("heel_strike_in", "f8"),
    ("toe_clearance", "f8"),
    ("has_free_length", "i4"),
    ("free_length", "f8"),
)
_HAZARD = _struct(
    ("foot", "i4"),
    ("probability", "f8"),
    ("contact_in", "f8"),
    ("position", "f8", 2),
    ("height", "f8"),
)
_ASSESSMENT = _struct(
    ("level", "i4"),
    ("reasons", "u4"),
    ("risk", "f8", 2),
    ("hazard", _HAZARD),
    ("advice", _struct(("length", "f8"), ("width", "f8"), ("clearance", "f8")), 2),
    ("stop", "i4"),
)
_GROUND = _struct(("kind", "i4"), *((name, "f8") for name in ("distance", "rise", "run", "slope")))
VERDICT = _struct(
    ("outside_reasons", "u4"),
    ("has_sample", "i4"),
    ("sample_time", "f8"),
    ("feed_age", "f8"),
    ("depth_age", "f8"),
    ("belt_velocity", "f8", 2),
    ("feet", _FOOT, 2),
    ("assessment", _ASSESSMENT),
    ("walker", "i4"),
    ("command_number", "u4"),
    ("command_accepted", "i4"),
    ("plan", "u4"),
    ("ground", _GROUND),
)
