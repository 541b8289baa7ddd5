"""What is known of a walker's gait, and the file that holds it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tripcore.errors import InputError
from tripcore.gait.layouts import LEARNED, PRIOR, WEIGHTS
from tripcore.stored import PathLike, load_versioned, save_versioned
from tripcore.walk import Floats

KIND = "gait profile"
VERSION = 1
SHIPPED = Path(__file__).with_name("population.npz")
LARGEST = 1e4  # no fitted number comes near, and products of such numbers stay finite
COUNTS = ("steps", "pelvis_steps", "swings", "outcome_variance", "path_variance")


@dataclass(frozen=True, eq=False)
class Profile:
    """`Profile()` is a stranger.

    Attributes:
        learned: one walker's habit and style, for the default predictor (layouts.LEARNED).
        prior: a population prior to use in place of the shipped one (layouts.PRIOR).
        swings: for the `paper` predictor, a row a swing: foot, duration in s, and 30 weights.
    """

    learned: np.void | None = None
    prior: np.void | None = None
    swings: Floats = field(default_factory=lambda: np.zeros((0, 2 + WEIGHTS)))

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {"swings": self.swings}
        for part, record in (("learned", self.learned), ("prior", self.prior)):
            if record is not None:
                arrays |= {f"{part}_{name}": record[name] for name in record.dtype.names or ()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        swings = _checked(arrays, "swings", (*np.shape(arrays.get("swings", ()))[:1], 2 + WEIGHTS))
        if swings.ndim != 2 or not (swings[:, 1] > 0.25).all():
            raise InputError("the gait profile is damaged: its swings are not swings")
        return cls(
            _record(arrays, "learned", LEARNED),
            _record(arrays, "prior", PRIOR),
            swings.astype(np.float64),
        )

    def save(self, path: PathLike) -> None:
        save_versioned(path, KIND, VERSION, self.to_arrays())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        arrays = load_versioned(path, KIND, VERSION)
        try:
            return cls.from_arrays(arrays)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error


@cache
def shipped_prior() -> np.void | None:
    return Profile.load(SHIPPED).prior


def _checked(arrays: Mapping[str, NDArray[Any]], name: str, shape: tuple[int, ...]) -> Floats:
    values = np.asarray(arrays.get(name))
    if values.dtype.kind != "f" or values.shape != shape:
        raise InputError(f"the gait profile is damaged: '{name}' is missing or of the wrong shape")
    least = 0 if name.partition("_")[2] in COUNTS else -LARGEST
    if not ((values >= least) & (values <= LARGEST)).all():
        raise InputError(f"the gait profile is damaged: '{name}' holds impossible numbers")
    return values


def _record(
    arrays: Mapping[str, NDArray[Any]], part: str, layout: np.dtype[np.void]
) -> np.void | None:
    if not any(name.startswith(f"{part}_") for name in arrays):
        return None
    record: np.void = np.zeros(1, layout)[0]
    for name in layout.names or ():
        record[name] = _checked(arrays, f"{part}_{name}", layout[name].shape)
    return record
