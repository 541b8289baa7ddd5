"""What is wrong with a walk that can be read all the same."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Fault:
    cause: str
    share: float | None = None  # of the walk, from 0 to 1; None if it is the file's as a whole

    @property
    def percent(self) -> float | None:
        """To a tenth, and never rounded down to nothing."""
        return None if self.share is None else max(round(100 * self.share, 1), 0.1)

    def as_json(self) -> dict[str, object]:
        return {"cause": self.cause, "percent": self.percent}

    def __str__(self) -> str:
        return self.cause + ("" if self.share is None else f" ({self.percent:g}% of the walk)")
