"""Scores found footfalls against the simulator's placements."""

import numpy as np


def pair_up(placements, footfalls):
    """For each footfall, the index of its placement (within 0.2 s and 0.3 m, once), or -1."""
    times = np.array([each.time for each in placements])
    places = np.array([each.place for each in placements])
    free, pairs = np.ones(len(placements), bool), []
    for step in footfalls:
        near = free & (abs(times - step.time) < 0.2) & (np.hypot(*(places - step.place).T) < 0.3)
        pairs.append(int(near.argmax()) if near.any() else -1)
        free[pairs[-1]] &= not near.any()
    return np.array(pairs, int)
