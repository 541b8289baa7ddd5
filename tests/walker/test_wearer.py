"""The floor's steps against the landings in the real controller's verdicts."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from bridge.floor.wearer import WearerSteps
from firmware_sim.walks import generated_walk
from tests.walker.floors import heel_strikes
from tripcore import Controller, Walk


@cache
def walk_at(speed):
    return generated_walk(30, speed, treadmill=False)


def with_pauses(walk, strikes, seconds=3):
    """Both feet rest after every third step. Returns the walk and its heel strikes."""
    stops = walk.t.searchsorted(strikes[2::3] + 0.2)
    rows = np.repeat(np.arange(len(walk.t)), 1 + 60 * seconds * np.isin(range(len(walk.t)), stops))
    noise = np.random.default_rng(0).normal(0, 2e-4, (2, len(rows), 3))
    ankles = np.array([walk.left_ankle[rows], walk.right_ankle[rows]]) + noise
    return Walk(np.arange(len(rows)) / 60, *ankles), strikes + np.arange(
        len(strikes)
    ) // 3 * seconds


def taken_for_the_wearers(walk, strikes):
    """The strikes that were given as the wearer's at any time. The floor reports 1.9 s late."""
    wearer, due, taken = WearerSteps(), sorted(strikes), set()
    for t, verdict in zip(walk.t, Controller(0).run(walk), strict=True):
        wearer.add_record("body", {"taken": t})
        wearer.add_record("verdict", verdict)
        while due and due[0] + 1.9 <= t:
            strike = due.pop(0)
            taken.update(wearer.add_step(strike, strike))
    return taken


@pytest.mark.parametrize(("speed", "pauses"), [(1.3, False), (0.3, False), (0.4, True)])
def test_the_wearers_steps_are_found(speed, pauses):
    walk, strikes = walk_at(speed), heel_strikes(walk_at(speed))
    if pauses:
        walk, strikes = with_pauses(walk, strikes)
    assert len(taken_for_the_wearers(walk, strikes)) > 0.8 * len(strikes)


def test_a_passer_by_is_not_taken_for_a_wearer_who_stands():
    walk = walk_at(1.3)
    still = {name: getattr(walk, name)[[0] * len(walk.t)] for name in ("left_ankle", "right_ankle")}
    assert not taken_for_the_wearers(replace(walk, **still), heel_strikes(walk))


@pytest.mark.parametrize(("speed", "late"), [(0.4, 0), (0.7, 0), (0.95, 0), (1.6, 0), (0.8, 0.2)])
def test_nor_for_one_who_walks_elsewhere_at_another_pace_or_out_of_step(speed, late):
    assert not taken_for_the_wearers(walk_at(0.8), heel_strikes(walk_at(speed)) + late)


@pytest.mark.parametrize("late", [0.02, 0.3])
def test_nobody_is_the_wearer_while_two_walk_on_the_floor(late):
    strikes = heel_strikes(walk_at(0.8))
    assert not taken_for_the_wearers(walk_at(0.8), [*strikes, *(strikes + late)])


def test_a_passer_bys_steps_are_not_mixed_with_the_wearers_that_follow():
    strikes = heel_strikes(walk_at(0.8))
    others, own = strikes[:10] + 0.3, strikes[10:]
    taken = taken_for_the_wearers(walk_at(0.8), [*others, *own])
    assert taken and taken <= set(own)
