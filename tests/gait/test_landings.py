"""The scorer, on a walk whose answers are worked out by hand."""

import numpy as np
import pytest

from firmware_sim.landings import mean_of, score, true_landings
from tripcore import Walk
from tripcore.controller.layout import VERDICT

T = np.arange(600) / 100
BELT = np.array([-1.0, 0.0])


def walk_on_a_belt():
    """Each foot goes 1 m in 0.5 s, once a second. Its speed is a half sine."""
    ankles = []
    for lane, offset in ((0.1, 0.0), (-0.1, 0.5)):
        count, phase = np.divmod(T - offset, 1)
        x = count + offset + (1 - np.cos(np.pi * np.minimum(2 * phase, 1))) / 2
        ankles.append(np.column_stack([x - T, lane + 0 * T, 0.08 + 0 * T]))
    return Walk(T, *ankles, belt_velocity=np.tile(BELT, (len(T), 1)))


def test_landings_follow_the_definition():
    left = (found := true_landings(walk_on_a_belt()))[found["foot"] == 0]
    # sin falls below 1/4 at 0.5 - asin(1/4) / 2π = 0.4598 s.
    np.testing.assert_allclose(left["time"], np.arange(6) + 0.46)
    np.testing.assert_allclose(left["spot"][:, 0], np.arange(6) + 1, atol=1e-9)


def test_known_misses_are_scored_as_such():
    walk = walk_on_a_belt()
    verdicts = np.zeros(len(T), VERDICT)
    left = verdicts["feet"][:, 0]
    left["predicted"] = T < 4
    left["landing"] = np.column_stack([np.floor(T) + 1 - T + 0.03, 0.14 + 0 * T, 0 * T])
    left["landing_cov"] = np.eye(3) * np.where(T < 2, 0.03, 0.02)[:, None, None] ** 2
    left["landing_in"] = np.floor(T) + 0.47 - T
    scores = score(walk, verdicts, 0.3)
    ours = scores[scores["foot"] == 0]
    np.testing.assert_allclose(ours["error"], [0.05] * 4 + [np.nan] * 2)
    np.testing.assert_array_equal(ours["inside"], [1, 1, 0, 0, np.nan, np.nan])
    assert mean_of(ours["time_error"]) == pytest.approx(0.01)
    assert np.isnan(scores["error"][scores["foot"] == 1]).all()
