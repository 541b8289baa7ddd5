"""movement_primitives with our basis, and priors to try both on."""

import numpy as np
from movement_primitives.promp import ProMP as PeerProMP

# Its functions have variance -1 / (800 ln overlap); ours have (1 / 9)².
OVERLAP = np.exp(-81 / 800)


def peer_promp(monkeypatch, mean, covariance):
    monkeypatch.setattr(PeerProMP._rbfs_1d_point, "__defaults__", (1.0, OVERLAP))
    monkeypatch.setattr(PeerProMP._rbfs_nd_sequence, "__defaults__", (OVERLAP,))
    return PeerProMP(3, 10).from_weight_distribution(mean, covariance)


def random_prior(random, swings=20):
    weights = random.normal(0, 0.05, (swings, 30)) + random.normal(0, 0.5, 30)
    return weights.mean(axis=0), np.cov(weights.T)
