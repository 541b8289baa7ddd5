"""What the feet themselves say about the floor under them."""

import numpy as np

from tripcore.walk import Floats, Walk

SLOWEST_BELT = 0.1  # m/s; below this the floor is taken to be still


def belt_velocity(walk: Walk) -> Floats:
    """(N, 2) m/s: as recorded, or else the planted foot's usual velocity throughout."""
    if walk.belt_velocity is not None:
        return walk.belt_velocity
    planted = []
    for ankle in (walk.left_ankle, walk.right_ankle):
        velocity = np.diff(ankle[:, :2], axis=0) / np.diff(walk.t)[:, None]
        whole = np.isfinite(velocity[:, 0])
        if whole.any():
            height = ankle[1:, 2][whole]
            planted.append(velocity[whole][height <= np.percentile(height, 35)])
    usual = np.median(np.concatenate(planted), axis=0) if planted else np.zeros(2)
    return np.tile(usual * (np.hypot(*usual) >= SLOWEST_BELT), (len(walk.t), 1))


def belt_travel(walk: Walk) -> Floats:
    """(N, 2) m to add to the room frame to get the ground frame; 0 at the first sample."""
    velocity = belt_velocity(walk)
    steps = (velocity[1:] + velocity[:-1]) / 2 * np.diff(walk.t)[:, None]
    return np.concatenate([np.zeros((1, 2)), -np.cumsum(steps, axis=0)])
