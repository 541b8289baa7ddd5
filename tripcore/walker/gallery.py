"""The people whom tripcore knows by their footsteps."""

from collections.abc import Iterable, Mapping
from itertools import islice, pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tripcore.errors import InputError
from tripcore.stored import PathLike, load_versioned, save_versioned
from tripcore.walk import Floats
from tripcore.walker.evidence import Match, likeliest, weigh
from tripcore.walker.model import WalkerModel
from tripcore.walker.paper import PaperModel
from tripcore.walker.steps import Steps, checked_rate

FEWEST_STEPS = 5
LONGEST_NAME = 200
FULL_RATE = 100.0  # Hz: faster sampling adds nothing to a step's outline
_OTHER_UNIT = np.log(5)  # a force this far from everyone's is not a matter of body weight
_VERSION = 2  # 1 has no `sources`


class Gallery:
    """Tells people apart by the vertical force under one foot. It is not access control.

    >>> gallery = Gallery.enroll({"A": steps_of_a, "B": steps_of_b}, rate_hz=100.0)
    >>> gallery.identify(new_steps, rate_hz=100.0).name

    A step is a 1-D array from heel strike to toe-off, of either foot, in any one unit. The gallery
    keeps each person's steps, and no model: those are fitted when first needed.
    """

    def __init__(self, sensor: str = "force") -> None:
        self.sensor = sensor  # a label, such as "floor" or "plate": sensors differ too much to mix
        self.floor_gains: Floats = np.empty(0)  # `StripeGains.state` of the floor, if it is one
        self.sources: set[tuple[str, str]] = set()  # a name, and a digest of an enrolled file
        self._people: dict[str, Steps] = {}
        self._levels: dict[str, float] = {}
        self._forget_models()

    def _forget_models(self) -> None:
        self._models: dict[float, WalkerModel] = {}  # by sampling rate
        self._paper: PaperModel | None = None

    @classmethod
    def enroll(
        cls,
        people: Mapping[str, Iterable[ArrayLike]],
        rate_hz: float = 100.0,
        sensor: str = "force",
    ) -> Self:
        """Poor steps are left out. Each person needs 5 sound ones, and should have 10 or more."""
        if not isinstance(people, Mapping) or not people:
            raise InputError("enrol a mapping from each name to a list of steps, with one or more")
        gallery = cls(sensor)
        for name, steps in people.items():
            gallery.add(name, steps, rate_hz)
        gallery.prepare(rate_hz)
        return gallery

    @property
    def people(self) -> dict[str, int]:
        """Each name, with the number of steps enrolled."""
        return {name: len(steps) for name, steps in self._people.items()}

    def add(
        self,
        name: str,
        steps: Iterable[ArrayLike],
        rate_hz: float = 100.0,
        sensor: str | None = None,
    ) -> None:
        """Enrol a new person, or more steps of a known one. Steps already held are left out."""
        _check_name(name)
        self.check_sensor(sensor)
        known = self._people.get(name)
        try:
            new = Steps.pack(steps, rate_hz).sound(1 if known else FEWEST_STEPS)
            self._check_unit(new)
            rate = min(known.rate_hz, new.rate_hz) if known else new.rate_hz
            kept = known.at_rate(rate).unpacked() if known else []
            held = {step.tobytes() for step in kept}
            kept += [step for step in new.at_rate(rate).unpacked() if step.tobytes() not in held]
            self._put(name, Steps.pack(kept, rate))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None

    def _put(self, name: str, steps: Steps) -> None:
        steps = steps.sound(FEWEST_STEPS)
        self._people[str(name)], self._levels[name] = steps, steps.level
        self._forget_models()

    def remove(self, name: str) -> None:
        """Forget the person's steps, and everything that was fitted to them."""
        if name not in self._people:
            raise InputError(f"nobody named {name!r} is in the gallery")
        del self._people[name], self._levels[name]
        self.sources = {source for source in self.sources if source[0] != name}
        if not self._people:
            self.floor_gains = np.empty(0)
        self._forget_models()

    def identify(
        self,
        steps: Iterable[ArrayLike],
        rate_hz: float = 100.0,
        sensor: str | None = None,
        method: str = "default",
    ) -> Match:
        """Who took these steps, all of one walker? Poor steps are left out.

        `method="paper"` is the published baseline, which takes every walker for an enrolled one.
        """
        if method not in ("default", "paper"):
            raise InputError(f"the method is 'default' or 'paper', not {method!r}")
        self.check_sensor(sensor)
        probe = Steps.pack(steps, rate_hz).sound(1)
        rate = self.prepare(rate_hz)
        self._check_unit(probe)
        if method == "paper":
            self._paper = self._paper or PaperModel(list(self._people.values()))
            best, share = likeliest(self._paper.log_likelihoods(probe))
            return Match(self._names[best], self._names[best], share, np.inf, len(probe))
        outlines = _no_finer_than(probe, rate).sound(1).outlines
        return weigh(self._names, self._counts, *self._models[rate].log_likelihoods(outlines))

    def prepare(self, rate_hz: float) -> float:
        """Fit the model now, so that `identify` is quick. Returns the rate at which it compares."""
        if not self._people:
            raise InputError("the gallery is empty: enrol someone first")
        if not self._models:
            self._names, self._counts = list(self._people), list(self.people.values())
            self._rate = min(FULL_RATE, *(steps.rate_hz for steps in self._people.values()))
        rate = float(round(min(self._rate, checked_rate(rate_hz))))
        if rate not in self._models:
            people = [_no_finer_than(steps, rate).sound(1) for steps in self._people.values()]
            self._models[rate] = WalkerModel([steps.outlines for steps in people])
        return rate

    def check_sensor(self, sensor: str | None) -> None:
        if sensor is not None and sensor != self.sensor:
            raise InputError(
                f"these steps are from a {sensor!r} sensor and the gallery's from a "
                f"{self.sensor!r} sensor: enrol people on the sensor that is to know them"
            )

    def _check_unit(self, steps: Steps) -> None:
        levels = self._levels.values() or [steps.level]
        gap = steps.level - min(max(steps.level, min(levels)), max(levels))
        if abs(gap) > _OTHER_UNIT:
            raise InputError(
                f"the force is {np.exp(gap):.2g} times the gallery's: it is in another unit or "
                "from another kind of sensor"
            )

    def save(self, path: PathLike) -> None:
        """Written atomically, and readable by its owner only."""
        people = self._people.values()
        arrays: dict[str, ArrayLike] = {
            "sensor": self.sensor,
            "floor_gains": self.floor_gains,
            "names": np.array(list(self._people), str),
            "sources": np.array(sorted(self.sources), str).reshape(-1, 2),
            "rates_hz": [steps.rate_hz for steps in people],
            "step_counts": np.array([len(steps) for steps in people], np.int64),
            "step_lengths": np.concatenate(
                [np.empty(0, int), *(np.diff(s.offsets) for s in people)]
            ),
            "force": np.concatenate([np.empty(0, np.float32), *(s.force for s in people)]),
        }
        save_versioned(path, "gallery", _VERSION, arrays)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        fields = load_versioned(path, "gallery", _VERSION)
        gallery = cls(str(fields["sensor"]))
        gallery.floor_gains = fields["floor_gains"]
        keys = ("names", "rates_hz", "step_counts", "step_lengths", "force")
        names, rates, counts, lengths, force = (fields[key] for key in keys)
        try:
            if counts.sum() != len(lengths) or lengths.sum() != len(force):
                raise ValueError("its sizes disagree")
            bounds = np.cumsum([0, *lengths]).tolist()
            steps = (force[start:end] for start, end in pairwise(bounds))
            for name, rate, count in zip(names, rates, counts, strict=True):
                _check_name(name)
                gallery._put(name, Steps.pack(islice(steps, count), rate))
            if fields["version"] > 1:
                gallery.sources = {(str(name), str(digest)) for name, digest in fields["sources"]}
        except (TypeError, ValueError) as error:
            raise InputError(f"{path} is damaged: {error}") from error
        return gallery


def _check_name(name: object) -> None:
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise InputError(f"a name must be printable text, not {name!r:.40}")
    if len(name) > LONGEST_NAME:
        raise InputError(f"a name may have {LONGEST_NAME} characters, not {len(name)}")


def _no_finer_than(steps: Steps, rate_hz: float) -> Steps:
    """A slow sensor blurs heel strike, so both sides of a comparison are blurred alike."""
    return steps.at_rate(rate_hz) if rate_hz < min(FULL_RATE, round(steps.rate_hz)) else steps
