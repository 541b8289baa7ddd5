"""What is known of a walker's gait, and the file that holds it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tripcore.stored import PathLike, load_versioned, save_versioned
from tripcore.walk import Floats

KIND = "gait profile"
VERSION = 1


@dataclass(frozen=True, eq=False)
class Profile:
    """`Profile()` is a stranger."""

    # For the `paper` predictor, a row a swing: foot, duration in s, and 30 weights.
    swings: Floats = field(default_factory=lambda: np.zeros((0, 32)))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"swings": self.swings}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(arrays["swings"])

    def save(self, path: PathLike) -> None:
        save_versioned(path, KIND, VERSION, self.to_arrays())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls.from_arrays(load_versioned(path, KIND, VERSION))
