"""What the predictor sees of a track, beside what then happened."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tripcore.gait.playback import survey
from tripcore.gait.tracks import Track

LONGEST_STEP = 1.5  # s; a landing later than this belongs to another bout of walking
OPENING = 1.0  # s of a feed that are all kept: there are few, and the network is alone in them


@dataclass(frozen=True)
class Examples:
    moments: NDArray[Any]  # layouts.MOMENT
    inputs: NDArray[np.float32]  # the network's, at each moment
    outcomes: NDArray[np.float32]  # three Outcomes (context.pxd) a moment; NaN if never seen
    swings: NDArray[Any]  # layouts.MEASURED

    @classmethod
    def of(cls, track: Track, share: float, random: np.random.Generator) -> Self:
        """With a random `share` of the moments, since neighbours are much alike."""
        moments, inputs, swings = survey(track.bodies())
        kept = np.flatnonzero((random.random(len(moments)) < share) | (moments["time"] < OPENING))
        outcomes = _outcomes(moments[kept], swings)
        seen = np.isfinite(outcomes[:, 0])
        kept = kept[seen]
        return cls(moments[kept], inputs[kept], outcomes[seen], swings[swings["lifted_at"] > 0.05])

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def _outcomes(moments: NDArray[Any], swings: NDArray[Any]) -> NDArray[np.float32]:
    outcomes = np.full((len(moments), 3, 4), np.nan, np.float32)
    for lead, outward in enumerate((1, -1)):
        rows = np.flatnonzero(moments["outward"] == outward)
        place = moments["origin"][rows, :2] @ [1, 1j]
        turn = moments["heading"][rows] @ [1, -1j]
        time = moments["time"][rows] - 0.04  # a landing is noticed only after it has happened
        since = moments["time"][rows]
        for ahead in range(3):
            own = swings[swings["side"] == (lead + ahead) % 2]
            index = np.searchsorted(own["landed_at"], time)
            landed_at = np.append(own["landed_at"], np.nan)[index]
            landed_at[landed_at - since > LONGEST_STEP] = np.nan
            spot = np.append(own["landing"][:, :2] @ [1, 1j], 0)[index]
            step = (spot - place) * turn
            swing_time = landed_at - np.append(own["lifted_at"], 0)[index]
            found = np.stack(
                [step.real, outward * step.imag, landed_at - since, swing_time], axis=1
            )
            outcomes[rows, ahead] = np.where(np.isnan(landed_at)[:, None], np.nan, found)
            place, time, since = spot, landed_at, landed_at
    return outcomes.reshape(-1, 12)
