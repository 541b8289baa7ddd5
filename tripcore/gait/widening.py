"""Fits how much wider a prior's ellipses must be, to hold the landings of people it has not met."""

import numpy as np

from tripcore.gait.adaptive import AdaptivePredictor
from tripcore.gait.examples import Surveyor
from tripcore.gait.playback import play
from tripcore.gait.profile import Profile
from tripcore.gait.tracks import HAS_PELVIS, RATE, Track
from tripcore.walk import Floats

HELD, ELLIPSE = 0.95, 5.991  # share of a Gaussian in the plane, within that squared distance
LEADS = np.array([0.15, 0.3, 0.45, 0.8])  # s before a landing
LONGEST = 20 * RATE  # samples of one track
FEEDS = (0, HAS_PELVIS, ~0)  # of Track.has
SIZES = 6  # of ellipse, that are told apart


def fit_widening(prior: np.void, tracks: list[Track]) -> Floats:
    """Network.widening of mixture.pxd, for a prior that has none."""
    surveyor = Surveyor(prior)
    terms, lacking = [], []
    for has in FEEDS:
        fed = (Track(track.values[:LONGEST], track.has & has) for track in tracks)
        sizes, distances = np.hstack([_misses(prior, surveyor, track) for track in fed])
        for rows in np.array_split(sizes.argsort(), SIZES):
            terms.append([1, np.log(sizes[rows]).mean(), bool(has & HAS_PELVIS)])
            lacking.append(np.log(np.quantile(distances[rows], HELD) / ELLIPSE))
    return np.asarray(np.linalg.lstsq(terms, lacking)[0])


def _misses(prior: np.void, surveyor: Surveyor, track: Track) -> Floats:
    """Of each forecast of a landing: its ellipse's trace, and the squared Mahalanobis distance."""
    forecasts = play(AdaptivePredictor([Profile(prior=prior)]), track.samples()["body"])
    landed = np.repeat(surveyor.survey(track)[2], len(LEADS))
    rows = np.rint((landed["landed_at"] - np.resize(LEADS, len(landed))) * RATE).astype(int)
    landed, said = landed[rows >= 0], forecasts[rows[rows >= 0]]
    its = (said["swings"]["foot"] == landed["side"][:, None]) & (said["swings"]["landing_in"] > 0)
    swings, made = said["swings"][np.arange(len(said)), its.argmax(axis=1)], its.any(axis=1)
    miss = (swings["landing"] - landed["landing"])[made, :2, None]
    covariance = swings["landing_cov"][made, :2, :2]
    distances = (miss * np.linalg.solve(covariance, miss)).sum(axis=(1, 2))
    return np.stack([np.trace(covariance, axis1=1, axis2=2), distances])
