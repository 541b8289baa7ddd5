"""What the feet themselves say about the floor under them."""

import numpy as np

from bridge.labfiles.medians import middle, scattered
from tripcore.series import seen
from tripcore.walk import Floats, Walk

SLOWEST_BELT = 0.1  # m/s; below this the floor is taken to be still


def belt_velocity(walk: Walk) -> Floats:
    """(N, 2) m/s: as recorded, or else the planted foot's usual velocity throughout."""
    if walk.belt_velocity is not None:
        return walk.belt_velocity
    return np.tile(planted_velocity(walk.t, walk.left_ankle, walk.right_ankle), (len(walk.t), 1))


def planted_velocity(t: Floats, left: Floats, right: Floats) -> Floats:
    """The usual level velocity, (2,), of a foot while it is low.

    A low ankle also rolls on over its heel, which in a pass of a step or two looks like a slow
    belt. But a belt keeps its walker in place, so it is never far slower than the body travels.
    """
    planted, velocities = [], []
    at = scattered(np.arange(len(t) - 1))
    for ankle in (left, right):
        velocity = (ankle[at + 1] - ankle[at]) / (t[at + 1] - t[at])[:, None]
        whole = seen(velocity)
        lowest = np.argsort(ankle[at[whole], 2], kind="stable")[: 1 + int(0.35 * whole.sum())]
        planted.append(velocity[whole][lowest, :2])
        velocities.append(velocity[:, :2])
    usual, travel = _usual(np.concatenate(planted)), _usual((velocities[0] + velocities[1]) / 2)
    return np.asarray(usual * (np.hypot(*usual) >= max(SLOWEST_BELT, np.hypot(*travel) / 2)))


def _usual(velocities: Floats) -> Floats:
    whole = velocities[seen(velocities)]
    return middle(whole) if len(whole) else np.zeros(2)


def belt_travel(walk: Walk) -> Floats:
    """(N, 2) m to add to the room frame to get the ground frame; 0 at the first sample."""
    velocity = belt_velocity(walk)
    steps = (velocity[1:] + velocity[:-1]) / 2 * np.diff(walk.t)[:, None]
    return np.concatenate([np.zeros((1, 2)), -np.cumsum(steps, axis=0)])
