"""Finds the stripes, in both layers, that are under the foot which touched one stripe.

With several feet down, any loaded x stripe could go with any loaded y stripe. Two things tell a
real crossing from a ghost: the layers carry the same load, and feel the same jolt at heel strike.
"""

import numpy as np

from tripcore.walk import Floats
from tripcore.walker.floor.layout import Layout

LEAD = 0.1  # s kept before a foot's first contact, and after its last
ALONE = (0.14, 0.4)  # s after heel strike, when a walker's other foot is off the floor


def stripes_under_foot(
    layout: Layout, seed: int, changes: Floats, loads: Floats
) -> list[list[int]] | None:
    """For each layer, one stripe or two neighbours."""
    lead = layout.samples(LEAD)
    first, last = (lead + layout.samples(seconds) for seconds in ALONE)
    leaving = (loads[lead // 2] > 0) & (loads[last] == 0)  # the foot before this one
    loaded = np.flatnonzero(loads[first:last].any(axis=0) & ~leaving).tolist()
    jolts = np.diff(changes[lead // 2 : 2 * lead], axis=0)
    layers = []
    for layer in layout.layers:
        singles = [stripe for stripe in loaded if stripe in layer]
        groups = [(s, s) for s in singles] + [(s, s + 1) for s in singles if s + 1 in singles]
        groups = [group for group in groups if seed in group or seed not in layer]
        if not groups:
            return None
        members = np.zeros((len(groups), layout.stripes))
        members[np.arange(len(groups))[:, None], groups] = 1
        layers.append((members, members @ loads[first:last].T, members @ jolts.T))
    (x_members, x, x_jolts), (y_members, y, y_jolts) = layers

    agreement = (np.minimum(x[:, None], y) - abs(x[:, None] - y)).sum(axis=2)
    agreement /= abs(x if seed < layout.x_stripes else y).sum(axis=1).max()
    energies = np.square(x_jolts).sum(axis=1)[:, None] + np.square(y_jolts).sum(axis=1)
    best_x, best_y = _best(agreement + 2 * x_jolts @ y_jolts.T / (energies + 1e-9))
    # The jolt is the heel's alone, so the load has the last word on the rest of the foot.
    overlap = np.outer(x_members @ x_members[best_x], y_members @ y_members[best_y])
    best_x, best_y = _best(np.where(overlap, agreement, -np.inf))
    return [np.flatnonzero(members).tolist() for members in (x_members[best_x], y_members[best_y])]


def _best(scores: Floats) -> tuple[int, int]:
    return divmod(int(scores.argmax()), len(scores[0]))
