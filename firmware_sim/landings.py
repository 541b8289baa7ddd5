"""Scores predicted landings against what the walk then did. It uses no code of the predictors."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bridge.labfiles.motion import belt_travel
from firmware_sim.strides import strides
from firmware_sim.walks.frames import moved
from tripcore.series import interpolated
from tripcore.walk import Floats, Walk

SETTLING = 0.25  # s from the landing to the reading of its spot
LEADS = (0.45, 0.3, 0.15)  # s before the landing
ELLIPSE_95 = 5.991  # squared Mahalanobis distance that holds 95% of a Gaussian in the plane
MID_SWING = (0.45, 0.8)  # of the time from lift to landing, where the toe's clearance is least
SAME_EVENT = 0.15  # s between a landing and the recorded heel strike that belongs to it

LANDING = np.dtype(
    [("foot", "i4"), ("time", "f8"), ("spot", "f8", 3), ("clearance", "f8"), ("heel_strike", "f8")]
)
SCORE = np.dtype(
    [
        ("foot", "i4"),
        ("time", "f8"),  # of the landing
        ("miss", "f8", 2),  # m, predicted less true; this and the rest are NaN if not predicted
        ("error", "f8"),  # its length
        ("inside", "f8"),  # 1 if the 95% ellipse held the spot, else 0
        ("next_error", "f8"),  # of the other foot's landing after this one, at the same moment
        ("next_inside", "f8"),
        ("time_error", "f8"),  # s, predicted less true
        ("heel_strike_error", "f8"),
        ("clearance_error", "f8"),  # m
    ]
)


def true_landings(walk: Walk, heel_strikes: Sequence[ArrayLike] = ((), ())) -> NDArray[Any]:
    """LANDING rows in order of time, in the ground frame. `heel_strikes` are each foot's, in s."""
    ground, t = moved(walk, belt_travel(walk)), walk.t
    rows = []
    feet = ((ground.left_ankle, ground.left_toe), (ground.right_ankle, ground.right_toe))
    for foot, (ankle, toe) in enumerate(feet):
        found = strides(t, ankle)
        times = t[[stride.landing for stride in found]]
        spots = interpolated(times + SETTLING, t, ankle)
        recorded = np.append(heel_strikes[foot], np.inf)
        for stride, time, spot in zip(found, times, spots, strict=True):
            if time + SETTLING > t[-1] or not np.isfinite(spot).all():
                continue
            strike = recorded[np.argmin(abs(recorded - time))]
            clearance = np.nan if toe is None else _clearance(t, ankle, toe, stride.start, time)
            rows.append(
                (foot, time, spot, clearance, strike if abs(strike - time) < SAME_EVENT else np.nan)
            )
    return np.sort(np.array(rows, LANDING), order="time")


def _clearance(t: Floats, ankle: Floats, toe: Floats, start: int, landed: float) -> float:
    """The toe's least height in mid-swing, above where it was while the foot was stillest."""
    stance = slice(int(np.searchsorted(t, t[start] - 0.4)), start + 1)
    if start - stance.start < 4:
        return np.nan
    stillest = np.argmin(np.linalg.norm(np.gradient(ankle[stance], axis=0), axis=1))
    first, end = np.searchsorted(t, t[start] + np.multiply(MID_SWING, landed - t[start]))
    return float(toe[first : end + 1, 2].min() - toe[stance][stillest, 2])


def score(
    walk: Walk, verdicts: NDArray[Any], lead: float, landings: NDArray[Any] | None = None
) -> NDArray[Any]:
    """A SCORE row for each landing, of what the verdicts said `lead` seconds before it.

    `verdicts` has a row for each sample of the walk, as `Controller.run` gives them. Landings are
    the walk's `true_landings`, or some of them; those too early in the walk are left out.
    """
    landings = true_landings(walk) if landings is None else landings
    after = np.roll(landings, -1)
    follows = (after["foot"] != landings["foot"]) & (
        abs(after["time"] - landings["time"] - 1) < 0.9
    )
    kept = landings["time"] - lead >= walk.t[0]
    landings, after, follows = landings[kept], after[kept], follows[kept]
    samples = np.rint(np.interp(landings["time"] - lead, walk.t, np.arange(len(walk.t)))).astype(
        int
    )
    now, travel = walk.t[samples], belt_travel(walk)[samples]

    scores = np.zeros(len(landings), SCORE)
    scores["foot"], scores["time"] = landings["foot"], landings["time"]
    said = verdicts["feet"][samples, landings["foot"]]
    scores["miss"], scores["error"], scores["inside"] = _misses(said, travel, landings)
    known = np.where(said["predicted"], 0, np.nan)
    scores["time_error"] = known + now + said["landing_in"] - landings["time"]
    scores["heel_strike_error"] = known + now + said["heel_strike_in"] - landings["heel_strike"]
    clearance = np.where(said["toe_clearance"] == 0, np.nan, said["toe_clearance"])  # 0: no value
    scores["clearance_error"] = clearance - landings["clearance"]

    said = verdicts["feet"][samples, after["foot"]]
    follows &= said["landing_in"] > 0  # not while that foot still settles from its last swing
    _, error, inside = _misses(said, travel, after)
    scores["next_error"], scores["next_inside"] = np.where(follows, [error, inside], np.nan)
    return scores


def _misses(
    said: NDArray[Any], travel: Floats, landings: NDArray[Any]
) -> tuple[Floats, Floats, Floats]:
    predicted = said["predicted"] != 0
    miss = said["landing"][:, :2] + travel - landings["spot"][:, :2]
    miss[~predicted] = np.nan
    covariance = np.where(predicted[:, None, None], said["landing_cov"][:, :2, :2], np.eye(2))
    distance = (miss * np.linalg.solve(covariance, miss[..., None])[..., 0]).sum(axis=1)
    return miss, np.hypot(*miss.T), np.where(predicted, distance <= ELLIPSE_95, np.nan)


def mean_of(values: Floats) -> float:
    """Of the sizes of those that are known; NaN if none is."""
    known = abs(values[np.isfinite(values)])
    return float(known.mean()) if len(known) else np.nan
