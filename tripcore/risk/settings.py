"""What a user may set about warnings and advice."""

from dataclasses import dataclass
from numbers import Real

from tripcore.errors import InputError

CHECKERS = ("default", "paper")
SENSITIVITY = 0.5


def checked_number(name: str, value: object, least: float, most: float, unit: str = "") -> float:
    if isinstance(value, bool) or not (isinstance(value, Real) and least <= float(value) <= most):
        raise InputError(f"{name} must be a number from {least} to {most}{unit}, not {value!r}")
    return float(value)


@dataclass(frozen=True)
class AdviceLimits:
    """The most that one step may be changed, in metres. All zero leaves only `stop`."""

    length: float = 0.20  # longer or shorter
    width: float = 0.10  # to either side
    clearance: float = 0.15  # higher

    def __post_init__(self) -> None:
        for name, most in (("length", 0.4), ("width", 0.2), ("clearance", 0.4)):
            checked_number(f"the advice limit on {name}", getattr(self, name), 0, most, " m")

    @classmethod
    def of(cls, limits: "AdviceLimits | tuple[float, float, float] | None") -> "AdviceLimits":
        if isinstance(limits, AdviceLimits):
            return limits
        if limits is None:
            return cls()
        if not (isinstance(limits, tuple | list) and len(limits) == 3):
            raise InputError(f"advice_limits must be (length, width, clearance), not {limits!r}")
        return cls(*limits)
