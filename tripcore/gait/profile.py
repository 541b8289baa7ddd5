"""What was measured of a walker's gait, and the file that holds it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tripcore.errors import InputError
from tripcore.gait.bodies import BODY
from tripcore.gait.layouts import PRIOR, SAMPLE, WEIGHTS
from tripcore.stored import PathLike, load_versioned, save_versioned
from tripcore.walk import Floats

KIND = "gait profile"
VERSION = 2
SHIPPED = Path(__file__).with_name("population.npz")
LARGEST = 1e4  # no fitted number comes near, and products of such numbers stay finite
KEPT_SAMPLES = 3600  # a minute's walking, which is three times the template's memory
RESOLUTION = 2.0**-13  # m, and of a quaternion: a tenth of a millimetre, and it packs well
PAUSE = 1.0  # s that stand for any longer gap between samples
NEVER_NEGATIVE = ("has", "learned_steps", "prior_path_variance")
FIELDS = BODY.names or ()


@dataclass(frozen=True, eq=False)
class Profile:
    """`Profile()` is a stranger.

    Attributes:
        samples: the feed during one person's latest walking, in the ground frame (layouts.SAMPLE).
            The default predictor learns from them anew, so they outlive any change to it.
        prior: a population prior to use in place of the shipped one (layouts.PRIOR).
        swings: for the `paper` predictor, a row a swing: foot, duration in s, and 30 weights.
    """

    samples: NDArray[Any] = field(default_factory=lambda: np.zeros(0, SAMPLE))
    prior: np.void | None = None
    swings: Floats = field(default_factory=lambda: np.zeros((0, 2 + WEIGHTS)))

    @property
    def prior_name(self) -> str:
        """Twelve digits that change with any number in the prior that is used."""
        prior = shipped_prior() if self.prior is None else self.prior
        return hashlib.sha256(prior.tobytes()).hexdigest()[:12]

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        arrays = {name: self.samples["body"][name] for name in FIELDS}
        if self.prior is not None:
            arrays |= {f"prior_{name}": self.prior[name] for name in PRIOR.names or ()}
        return arrays | {"assisted": self.samples["assisted"], "swings": self.swings}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        swings = checked(arrays, "swings", (*np.shape(arrays.get("swings", ()))[:1], 2 + WEIGHTS))
        if swings.ndim != 2 or not (swings[:, 1] > 0.25).all():
            raise InputError("the gait profile is damaged: its swings are not swings")
        samples = np.zeros(min(np.size(arrays.get("time", ())), KEPT_SAMPLES), SAMPLE)
        for name in FIELDS:
            samples["body"][name] = checked(arrays, name, samples["body"][name].shape)
        samples["assisted"] = checked(arrays, "assisted", (len(samples), 2))
        if not (np.diff(samples["body"]["time"]) > 0).all():
            raise InputError("the gait profile is damaged: its times are out of order")
        return cls(samples, _prior_in(arrays), swings.astype(np.float64))

    def save(self, path: PathLike) -> None:
        save_versioned(path, KIND, VERSION, self.to_arrays())

    @classmethod
    def load(cls, path: PathLike) -> Self:
        arrays = load_versioned(path, KIND, VERSION)
        try:
            if arrays["version"] == 1:
                from tripcore.gait.migration import from_version_1

                arrays = from_version_1(arrays)
            return cls.from_arrays(arrays)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error


@cache
def shipped_prior() -> np.void:
    prior = Profile.load(SHIPPED).prior
    assert prior is not None
    return prior


def measured(earlier: NDArray[Any], bodies: NDArray[Any], assisted: NDArray[Any]) -> NDArray[Any]:
    """The latest of `earlier` and these samples, with no trace of when or where they were taken."""
    later = np.zeros(len(bodies), SAMPLE)
    later["body"], later["assisted"] = bodies, assisted
    samples = np.concatenate([earlier, later])[-KEPT_SAMPLES:]
    body, fresh = samples["body"], max(len(samples) - len(later), 0)
    gaps = np.diff(body["time"], prepend=np.inf)
    starts = (gaps <= 0) | (gaps >= PAUSE) | (np.arange(len(body)) == fresh)
    body["time"] = np.cumsum(np.where(starts, PAUSE, gaps))
    origins = (body["ankle"][starts, 0] * [1, 1, 0])[np.cumsum(starts) - 1]
    body["ankle"] -= origins[:, None]
    body["toe"] -= origins[:, None] * body["toe"].any(axis=2, keepdims=True)
    body["pelvis"] -= origins * body["pelvis"].any(axis=1, keepdims=True)
    for name in FIELDS[1:-1]:
        body[name] = np.rint(body[name] / RESOLUTION) * RESOLUTION
    return samples


def checked(arrays: Mapping[str, NDArray[Any]], name: str, shape: tuple[int, ...]) -> Floats:
    values = np.asarray(arrays.get(name))
    if values.dtype.kind not in "fu" or values.shape != shape:
        raise InputError(f"the gait profile is damaged: '{name}' is missing or of the wrong shape")
    least = 0 if name in NEVER_NEGATIVE else -LARGEST
    if not ((values >= least) & (values <= LARGEST)).all():
        raise InputError(f"the gait profile is damaged: '{name}' holds impossible numbers")
    return values


def _prior_in(arrays: Mapping[str, NDArray[Any]]) -> np.void | None:
    if not any(name.startswith("prior_") for name in arrays):
        return None
    record: np.void = np.zeros(1, PRIOR)[0]
    for name in PRIOR.names or ():
        record[name] = checked(arrays, f"prior_{name}", PRIOR[name].shape)
    return record
