"""What the user says about a file, where the file itself leaves it open."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field

from bridge.labfiles.cells import is_number, to_number
from tripcore import InputError
from tripcore.series import POINTS

METRES_IN = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}
AXES = ("+z", "+y", "+x", "-z", "-y", "-x")
RATES = (1.0, 10000.0)  # Hz
KEYS = (*POINTS, "units", "up", "forward", "rate", "time", "subject")


@dataclass(frozen=True)
class Options:
    points: Mapping[str, str] = field(default_factory=dict)  # a Walk's field: its markers
    units: str | None = None
    up: str | None = None
    forward: str | None = None
    rate: float | None = None
    time: str | None = None
    subject: str | None = None


def parse_options(mapping: Mapping[str, str | float]) -> Options:
    if not isinstance(mapping, Mapping):
        raise InputError("the mapping must be a dict, such as {'left_ankle': 'LANK'}")
    given = {str(key).lower().replace("-", "_"): str(value) for key, value in mapping.items()}
    for key in given.keys() - KEYS:
        nearest = difflib.get_close_matches(key, KEYS, n=1)
        hint = f"did you mean '{nearest[0]}'?" if nearest else f"the keys are {', '.join(KEYS)}"
        raise InputError(f"a mapping has no key '{key}': {hint}")
    units = given.get("units")
    if units is not None and length_unit(units) is None:
        raise InputError(f"units must be one of {', '.join(METRES_IN)}, not '{units}'")
    rate = given.get("rate")
    if rate is not None and stated_rate(rate) is None:
        raise InputError(f"rate must be from {RATES[0]:g} to {RATES[1]:g} Hz, not '{rate}'")
    return Options(
        points={name: given[name] for name in POINTS if name in given},
        units=length_unit(units),
        up=_axis("up", given.get("up")),
        forward=_axis("forward", given.get("forward")),
        rate=stated_rate(rate),
        time=given.get("time"),
        subject=given.get("subject"),
    )


def length_unit(text: str | None) -> str | None:
    """'Millimeters' is 'mm'. None for anything that is no length."""
    word = (text or "").strip().lower().rstrip("s").replace("meter", "metre")
    spelled = {"metre": "m", "centimetre": "cm", "millimetre": "mm", "inch": "in", "inche": "in"}
    return word if word in METRES_IN and text != "ms" else spelled.get(word)


def stated_rate(text: str | None) -> float | None:
    """'100', '59,94' or '60 Hz'. None for anything that is no rate."""
    number = (text or "").lower().removesuffix("hz").strip()
    rate = to_number(number) if is_number(number) else 0.0
    return rate if RATES[0] <= rate <= RATES[1] else None


def _axis(key: str, text: str | None) -> str | None:
    axis = text and text.lower().rjust(2, "+")
    if axis is not None and axis not in AXES:
        raise InputError(f"{key} must be x, y or z, with or without a minus, not '{text}'")
    return axis
