"""Steps from one sensor, checked and packed end to end."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripcore.errors import InputError
from tripcore.walk import Floats
from tripcore.walker.outline import describe

LOWEST_RATE, HIGHEST_RATE = 20.0, 100_000.0  # Hz
FAULTS = (  # by the codes of outline.pyx, from 1
    "holding NaN or infinity",
    "flat",
    "negative (a step is an upward force, not its rate of change)",
    "clipped",
    "shorter than 0.2 s (is the rate right?)",
    "longer than 3 s (is the rate right, and the recording cut into steps?)",
    "cut off in mid-stance",
    "not shaped like one step",
)
_NOT_FINITE = 1


def checked_rate(rate_hz: object) -> float:
    if not isinstance(rate_hz, Real) or not LOWEST_RATE <= float(rate_hz) <= HIGHEST_RATE:
        raise InputError(
            f"the sampling rate must be from {LOWEST_RATE:g} to {HIGHEST_RATE:g} Hz, "
            f"not {rate_hz!r}"
        )
    return float(rate_hz)


@dataclass(frozen=True)
class Steps:
    """Step i is `force[offsets[i]:offsets[i + 1]]`."""

    force: NDArray[np.float32]
    offsets: NDArray[np.int64]
    rate_hz: float

    @classmethod
    def pack(cls, steps: Iterable[ArrayLike], rate_hz: float) -> Self:
        try:
            arrays = [np.asarray(step) for step in steps]
        except (TypeError, ValueError) as error:
            raise InputError("steps must be a list of 1-D arrays of force") from error
        for number, step in enumerate(arrays, 1):
            if step.ndim != 1 or step.dtype.kind not in "fiu":
                raise InputError(
                    f"steps must be a list of 1-D arrays of force, but step {number} has shape "
                    f"{step.shape} and type {step.dtype}"
                )
        with np.errstate(over="ignore"):  # too large becomes infinite, which is a fault
            force = np.concatenate([np.empty(0), *arrays], dtype=np.float32)
        return cls(force, np.cumsum([0, *map(len, arrays)]), checked_rate(rate_hz))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def unpacked(self) -> list[NDArray[np.float32]]:
        return np.split(self.force, self.offsets[1:])[:-1]

    @cached_property
    def _described(self) -> tuple[Floats, NDArray[np.uint8]]:
        return describe(self.force, self.offsets, self.rate_hz)

    @property
    def is_sound(self) -> NDArray[np.bool_]:
        return np.equal(self._described[1], 0)

    def fault(self, step: int) -> str:
        """What is wrong with a step, or ""."""
        return ("", *FAULTS)[int(self._described[1][step])]

    @property
    def outlines(self) -> Floats:
        """Of the sound steps."""
        return self._described[0][self.is_sound]

    @cached_property
    def level(self) -> float:
        """The log of a usual step's mean force."""
        levels = self.outlines[:, 0]
        return float(np.sort(levels)[len(levels) // 2])

    def sound(self, least: int) -> Self:
        """The steps without a fault, of which there must be `least`."""
        faults = self._described[1]
        if not faults.any() and len(self) >= least:
            return self
        if _NOT_FINITE in faults:
            raise InputError(f"step {np.argmax(faults == _NOT_FINITE) + 1} holds NaN or infinity")
        usable, *counts = np.bincount(faults, minlength=1)
        if usable < least:
            causes = "".join(
                f"; {n} {fault}" for n, fault in zip(counts, FAULTS, strict=False) if n
            )
            raise InputError(f"too few usable steps: {usable}, and it takes {least}{causes}")
        lengths = np.diff(self.offsets)
        force = self.force[np.repeat(self.is_sound, lengths)]
        return type(self)(force, np.cumsum([0, *lengths[self.is_sound]]), self.rate_hz)

    def at_rate(self, rate_hz: float) -> Self:
        """As a sensor of that rate would have sampled them."""
        if rate_hz == self.rate_hz:
            return self
        stride = self.rate_hz / rate_hz
        spans = np.diff(self.offsets) - 1
        # A real sensor's clock falls anywhere in the step; multiples of 0.618 spread evenly.
        delays = np.arange(len(self)) * 0.618 % 1 * max(stride - 1, 0)
        lengths = (np.maximum(spans - delays, 0) // stride).astype(np.int64) + 1
        offsets = np.cumsum([0, *lengths])
        firsts = self.offsets[:-1] + delays - stride * offsets[:-1]
        places = np.repeat(firsts, lengths) + stride * np.arange(offsets[-1])
        force = np.interp(places, np.arange(len(self.force)), self.force)
        return type(self)(force.astype(np.float32), offsets, rate_hz)
