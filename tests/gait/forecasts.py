"""Whole forecasts of generated walks."""

from functools import cache

import numpy as np

from firmware_sim.evaluation import ankles_only
from firmware_sim.walks import generated_walk
from tripcore.gait.bodies import bodies_of
from tripcore.gait.playback import play
from tripcore.gait.predictors import make_predictor


@cache
def overground(seconds=20, speed=1.0, seed=0):
    return ankles_only(generated_walk(seconds, speed, seed, treadmill=False))


def forecasts(walk, predictor="default", profile=None, **options):
    return play(make_predictor(predictor, profile), bodies_of(walk), **options)


def next_swing(forecast, foot):
    swings = forecast["swings"][: forecast["count"]]
    return next(swing for swing in swings if swing["foot"] == foot and swing["landing_in"] > 0)


def points_of(swing):
    """(32, 3) in the ground frame."""
    level = (swing["path"][0] + 1j * swing["path"][1]) * complex(*swing["direction"])
    return swing["origin"] + np.column_stack([level.real, level.imag, swing["path"][2]])
