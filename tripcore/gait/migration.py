"""Reads gait profiles of version 1, which held the predictor's memory in place of samples."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline

from tripcore.gait.bodies import BODY
from tripcore.gait.layouts import PRIOR, SAMPLE, SHAPE
from tripcore.gait.profile import Profile, checked, measured, shipped_prior
from tripcore.walk import Floats

# Its mean step: each foot's 16 knots, from one landing to the next, seen from the swinging ankle
# with the right foot mirrored. These are their columns.
KNOTS = (2, 16, 68)
RISE, OTHER, OTHER_RISE, PELVIS, LANDING, LANDING_IN = 21, 22, 24, 56, 64, 66
PLANTED = 7  # a knot at which the other foot lies flat
RATE = 60  # Hz
TERMS = 6  # of its shapes, which are the first of today's
SAME_IN_PRIOR = ("moments", "slopes", "inferred_style", "weight_covariance", "path_variance")


def from_version_1(arrays: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    samples = np.zeros(0, SAMPLE)
    if "learned_knots" in arrays:
        bodies = _mean_walk(arrays)
        samples = measured(samples, bodies, np.zeros((len(bodies), 2), np.uint8))
    migrated = Profile(samples).to_arrays() | {"swings": arrays["swings"]}
    if "prior_first" in arrays:
        # Its network gave one guess, and cannot give a mixture: the shipped one takes its place.
        migrated |= {f"prior_{name}": shipped_prior()[name].copy() for name in PRIOR.names or ()}
        migrated |= {f"prior_{name}": arrays[f"prior_{name}"] for name in SAME_IN_PRIOR}
        migrated["prior_shape_model"][:TERMS] = checked(arrays, "prior_shape_model", (TERMS, SHAPE))
    return migrated


def _mean_walk(arrays: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
    """The mean step, taken as often as it was seen."""
    knots, steps = checked(arrays, "learned_knots", KNOTS), checked(arrays, "learned_steps", (2,))
    knots = knots[np.where(steps > 0.5, [0, 1], steps.argmax())].astype(float)
    durations = knots[:, 0, LANDING_IN] - knots[:, -1, LANDING_IN]
    if not (steps.max() > 0.5 and ((durations > 0.1) & (durations < 2)).all()):
        return np.zeros(0, BODY)
    times, points, footprint, now = [], [], np.zeros(3), 0.0
    for step in range(2 * min(round(steps.max()), 16) + 4):
        foot = step % 2
        lead, other, pelvis = _points(knots[foot], 1 - 2 * foot)
        footprint = (footprint - other[PLANTED]) * [1, 1, 0]
        ankles = (other, lead) if foot else (lead, other)
        points.append(footprint + np.stack([*ankles, pelvis], axis=1)[:-1])
        times.append(now + np.linspace(0, durations[foot], len(lead))[:-1])
        now += durations[foot]
    bodies = np.zeros(int(times[-1][-1] * RATE), BODY)
    bodies["time"] = np.arange(len(bodies)) / RATE
    walk = CubicSpline(np.concatenate(times), np.concatenate(points))(bodies["time"])
    bodies["ankle"] = walk[:, :2]
    if checked(arrays, "learned_pelvis_steps", (2,)).min() > 0.5:
        bodies["pelvis"], bodies["has"] = walk[:, 2], 0b100
    return bodies


def _points(knots: Floats, outward: int) -> tuple[Floats, Floats, Floats]:
    """The lead ankle, the other and the pelvis, from the lead foot's landing spot."""
    lead = -knots[:, LANDING : LANDING + 2]
    other = lead + knots[:, OTHER : OTHER + 2]
    pelvis = other + knots[:, PELVIS : PELVIS + 2]
    lead, other, pelvis = (
        np.column_stack([level * [1, outward], height])
        for level, height in (
            (lead, knots[:, RISE]),
            (other, knots[:, OTHER_RISE]),
            (pelvis, np.ones(len(knots))),
        )
    )
    return lead, other, pelvis
