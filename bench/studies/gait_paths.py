"""Compares whole predicted paths with recorded ones, at the same distance along the step."""

import numpy as np

from firmware_sim.strides import strides
from tripcore.gait.bodies import bodies_of
from tripcore.gait.playback import play
from tripcore.gait.predictors import make_predictor

SHARES = np.linspace(0.15, 0.9, 6)  # of the step's length
CHANNELS = ("across", "up", "pitch")


def path_misses(walk, feed, profile, leads):
    """(lead, swing, share, channel, miss and spread); `walk` is the truth, in the ground frame."""
    forecasts = play(make_predictor("default", profile), bodies_of(feed))
    rows = []
    for foot, side in enumerate(("left", "right")):
        ankle, toe, heel = (getattr(walk, f"{side}_{part}") for part in ("ankle", "toe", "heel"))
        line = np.full_like(ankle, np.nan) if toe is None else toe - heel
        pitch = np.arctan2(line[:, 2], np.hypot(line[:, 0], line[:, 1]))
        pitch -= np.median(pitch[np.linalg.norm(np.gradient(ankle, axis=0), axis=1) < 0.001])
        for stride in strides(walk.t, ankle)[2:-1]:
            part = slice(stride.start, stride.end + 1)
            rows.append(
                [
                    _compare(
                        forecasts[stride.landing - round(lead * 60)],
                        foot,
                        lead,
                        ankle[part],
                        pitch[part],
                    )
                    for lead in leads
                ]
            )
    return np.moveaxis(np.array(rows), 0, 1)


def _compare(forecast, foot, lead, ankle, pitch):
    found = np.full((len(SHARES), len(CHANNELS), 2), np.nan)
    swings = [s for s in forecast["swings"][: forecast["count"]] if s["foot"] == foot]
    swing = min(swings, key=lambda s: abs(s["landing_in"] - lead), default=None)
    if swing is None or abs(swing["landing_in"] - lead) > 0.3:
        return found
    level = (ankle - swing["origin"])[:, :2] @ [1, 1j] * (swing["direction"] @ [1, -1j])
    truth = (level.imag, ankle[:, 2] - swing["origin"][2], pitch)
    means = (*swing["path"][1:], swing["pitch"])
    spreads = (*swing["spread"][1:], swing["pitch_spread"])
    along = np.maximum.accumulate(swing["path"][0])
    places = SHARES * along[-1]
    for channel, (true, mean, spread) in enumerate(zip(truth, means, spreads, strict=True)):
        true = np.interp(places, np.maximum.accumulate(level.real), true)
        found[:, channel, 0] = np.interp(places, along, mean) - true
        found[:, channel, 1] = np.interp(places, along, spread)
    found[places < along[swing["first_ahead"]]] = np.nan
    return found
