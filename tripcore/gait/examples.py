"""What the predictor sees of a track, beside what then happened."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tripcore.gait import layouts
from tripcore.gait.adaptive import AdaptivePredictor
from tripcore.gait.profile import Profile
from tripcore.gait.tracks import RATE, Track

LONGEST_STEP = 1.5  # s; a landing later than this belongs to another bout of walking
OPENING = 0.5  # s of a feed that are all kept, since there are few
# What the manoeuvres mean. A usual swing passes the other ankle by half its length, goes as the
# stride before it did, and is 4 cm up at 60% of its way.
STOPS_WITHIN = 0.25
TURNS_FROM = 0.3  # rad
HIGH_FROM = 0.14  # m


class Surveyor:
    """Follows tracks as a predictor with this prior would, short of running its network."""

    def __init__(self, prior: np.void) -> None:
        self._predictor = AdaptivePredictor([Profile(prior=prior)])

    def survey(self, track: Track) -> tuple[NDArray[Any], NDArray[np.float32], NDArray[Any]]:
        """The moments of walking, the network's inputs at each, and the swings in order."""
        count = len(track.values)
        moments, swings = np.zeros(count, layouts.MOMENT), np.zeros(count, layouts.MEASURED)
        inputs = np.zeros((count, layouts.INPUTS), np.float32)
        self._predictor.study(track.samples(), moments, inputs, swings)
        walking = moments["outward"] != 0
        return moments[walking], inputs[walking], swings[swings["length"] > 0]

    def whole_swings(self, track: Track) -> list[tuple[int, int, int]]:
        """Foot, first sample and last."""
        return [
            (side, int(lifted * RATE), int(landed * RATE) + 1)
            for side, lifted, landed in self.survey(track)[2][["side", "lifted_at", "landed_at"]]
            if lifted > 0.05
        ]


@dataclass(frozen=True)
class Examples:
    moments: NDArray[Any]  # layouts.MOMENT
    inputs: NDArray[np.float32]  # the network's, at each moment
    outcomes: NDArray[np.float32]  # (moment, swing, a Guess of mixture.pxd); NaN if never seen
    manoeuvres: NDArray[np.int64]  # of the first of those swings
    swings: NDArray[Any]  # layouts.MEASURED

    @classmethod
    def of(
        cls, surveyor: Surveyor, track: Track, share: float, random: np.random.Generator
    ) -> Self:
        """With a random `share` of the moments, since neighbours are much alike."""
        moments, inputs, swings = surveyor.survey(track)
        kept = np.flatnonzero((random.random(len(moments)) < share) | (moments["time"] < OPENING))
        outcomes, firsts = _outcomes(moments[kept], swings)
        seen = np.isfinite(outcomes[:, 0, 0])
        kept = kept[seen]
        manoeuvres = _manoeuvres(swings)[firsts[seen]]
        whole = swings[swings["lifted_at"] > 0.05]
        return cls(
            moments[kept],
            inputs[kept],
            outcomes[seen],
            manoeuvres,
            whole,
        )

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def _manoeuvres(swings: NDArray[Any]) -> NDArray[np.int64]:
    spots = swings["landing"][:, :2] @ [1, 1j]
    strides = np.zeros(len(swings), complex)
    for side in range(2):
        own = swings["side"] == side
        strides[own] = np.diff(spots[own], prepend=spots[own][:1])
    turn = np.angle(strides * np.roll(strides, 1).conj()) * (1 - 2 * swings["side"])
    turn[(strides == 0) | (np.roll(strides, 1) == 0)] = 0
    return np.select(
        [swings["passes"] < STOPS_WITHIN, turn > TURNS_FROM, turn < -TURNS_FROM,
         swings["lift"] > HIGH_FROM],
        [layouts.STOP, layouts.TURN_OUT, layouts.TURN_IN, layouts.STEP_HIGH],
        layouts.GO_ON,
    )  # fmt: skip


def _outcomes(
    moments: NDArray[Any], swings: NDArray[Any]
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """With the index of each moment's first swing."""
    outcomes = np.full((len(moments), 3, 5), np.nan, np.float32)
    indices = np.zeros((len(moments), 3), np.int64)
    for lead, outward in enumerate((1, -1)):
        rows = np.flatnonzero(moments["outward"] == outward)
        place = moments["origin"][rows, :2] @ [1, 1j]
        turn = moments["heading"][rows] @ [1, -1j]
        time = moments["time"][rows] - 0.04  # a landing is noticed only after it has happened
        since = moments["time"][rows]
        for ahead in range(3):
            own = np.flatnonzero(swings["side"] == (lead + ahead) % 2)
            if not len(own):
                break
            index = own[np.searchsorted(swings["landed_at"][own], time).clip(max=len(own) - 1)]
            landed_at = swings["landed_at"][index]
            landed_at[~((landed_at >= time) & (landed_at - since < LONGEST_STEP))] = np.nan
            spot = swings["landing"][index, :2] @ [1, 1j]
            step = (spot - place) * turn
            found = [step.real, outward * step.imag, landed_at - since]
            found += [swings["swing_time"][index], swings["rise"][index]]
            outcomes[rows, ahead] = np.where(np.isnan(landed_at), np.nan, found).T
            indices[rows, ahead] = index
            place, time, since = spot, landed_at, landed_at
    return outcomes, indices[:, 0]
