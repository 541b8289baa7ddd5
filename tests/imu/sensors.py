"""What sensors strapped at any angle on a generated walker's insteps would measure."""

import numpy as np
from scipy.spatial.transform import Rotation

from bridge.mtw.samples import Sample


def simulated_samples(walk, seed=0):
    random, period, sides = np.random.default_rng(seed), walk.t[1] - walk.t[0], []
    for side, name in enumerate(("left", "right")):
        foot = Rotation.from_quat(getattr(walk, f"{name}_rotation"), scalar_first=True)
        position = getattr(walk, f"{name}_ankle") + foot.apply([0.08, 0, 0])
        sensor = foot * Rotation.random(rng=random)
        rate = (sensor[:-2].inv() * sensor[2:]).as_rotvec() / (2 * period)
        force = sensor[1:-1].inv().apply(np.diff(position, 2, axis=0) / period**2 + [0, 0, 9.81])
        force += random.normal(0, 0.03, force.shape)
        rate += random.normal(0, 0.003, rate.shape) + random.normal(0, 0.002, 3)
        rows = zip(walk.t[1:-1].tolist(), force.tolist(), rate.tolist(), strict=True)
        sides += [Sample(t, side, *motion) for t, *motion in rows]
    return sorted(sides)
