"""What the floor is like."""

import math
from dataclasses import dataclass

from tripcore.errors import InputError

_RANGES = {
    "x_stripes": (2, 128),
    "y_stripes": (2, 128),
    "stripe_width": (0.25, 0.6),  # a foot must lie on at most two stripes of a layer
    "rate": (80, 1000),  # slower, the hum would look like a load
    "mains": (45, 65),
    "sensitivity": (1e-12, 1e12),
    "time_constant": (0, 100),
}


@dataclass(frozen=True)
class Layout:
    """Two layers of stripes. A sample lists the x layer's, by rising x, and then the y layer's."""

    x_stripes: int = 30
    y_stripes: int = 34
    stripe_width: float = 0.3  # m
    rate: float = 100.0  # Hz
    mains: float = 50.0  # Hz, of the hum
    sensitivity: float = 1.0  # the signal from a sudden load of one newton
    time_constant: float = 0.0  # s in which that signal dies away; 0: within one sample

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise InputError(f"floor.{name} must be from {least:g} to {most:g}")

    @property
    def stripes(self) -> int:
        return self.x_stripes + self.y_stripes

    @property
    def layers(self) -> tuple[range, range]:
        return range(self.x_stripes), range(self.x_stripes, self.stripes)

    @property
    def retention(self) -> float:
        """The share of a signal that is left one sample later."""
        return math.exp(-1 / (self.time_constant * self.rate)) if self.time_constant else 0.0

    def samples(self, seconds: float) -> int:
        return max(1, round(seconds * self.rate))

    def stripe_name(self, stripe: int) -> str:
        return f"x{stripe + 1}" if stripe < self.x_stripes else f"y{stripe - self.x_stripes + 1}"
