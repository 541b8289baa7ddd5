"""The ground ahead, as Python callers get it."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from tripcore.codes import Ground
from tripcore.terrain.ground import blanked


class GroundAhead(NamedTuple):
    """Metres, negative going down. A value that the kind does not have is NaN."""

    kind: Ground
    distance: float  # along the heading, to the next edge or the ramp's start; 0 on a ramp
    rise: float  # of a step, or of each stair
    run: float  # of each stair
    slope: float  # rise over run

    @classmethod
    def of(cls, fields: Mapping[str, Any]) -> Self:
        """From a record, which may have 0 for no value."""
        values = blanked({**fields, "kind": int(fields["kind"])})
        return cls(Ground(values["kind"]), *(values[name] for name in cls._fields[1:]))

    def in_words(self) -> str:
        name = self.kind.name.lower().replace("_", " ")
        if self.kind in (Ground.UNKNOWN, Ground.LEVEL):
            return name
        lengths = {"rise": abs(self.rise), "run": self.run}
        sizes = [f"{label} {size:.2f} m" for label, size in lengths.items() if not math.isnan(size)]
        place = f"in {self.distance:.2f} m" if self.distance else "underfoot"
        sizes = sizes or [f"{abs(math.degrees(math.atan(self.slope))):.1f} degrees"]
        return ", ".join([f"{name} {place}", *sizes])


UNKNOWN_GROUND = GroundAhead(Ground.UNKNOWN, math.nan, math.nan, math.nan, math.nan)
