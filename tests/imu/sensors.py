"""Simulated sensors on a walker's insteps, and a walker who goes 10 m, turns and comes back."""

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator
from scipy.spatial.transform import Rotation, RotationSpline

from bridge.mtw.samples import Sample
from firmware_sim.strides import strides
from firmware_sim.walks import generated_walk
from tripcore import Walk

RATE = 120  # Hz


def simulated_samples(walk, seed=0):
    """From good sensors that face any way."""
    random, sides = np.random.default_rng(seed), []
    t = np.arange(np.ceil(walk.t[0] * RATE), np.floor(walk.t[-1] * RATE) + 1) / RATE
    for side, name in enumerate(("left", "right")):
        turns = Rotation.from_quat(getattr(walk, f"{name}_rotation"), scalar_first=True)
        foot = RotationSpline(walk.t, turns)(t)
        position = CubicSpline(walk.t, getattr(walk, f"{name}_ankle"))(t) + foot.apply([0.08, 0, 0])
        sensor = foot * Rotation.random(rng=random)
        rate = (sensor[:-2].inv() * sensor[2:]).as_rotvec() * RATE / 2
        force = sensor[1:-1].inv().apply(np.diff(position, 2, axis=0) * RATE**2 + [0, 0, 9.81])
        force += random.normal(0, 0.03, force.shape)
        rate += random.normal(0, 0.003, rate.shape) + random.normal(0, 0.002, 3)
        rows = zip(t[1:-1].tolist(), force.tolist(), rate.tolist(), strict=True)
        sides += [Sample(time, side, *motion) for time, *motion in rows]
    return sorted(sides)


def spoiled(samples, seed):
    """Each sensor is turned by 20°, and each gyroscope's axis has a bias of up to 1°/s."""
    random, sides = np.random.default_rng([seed, 1]), []
    for side in (0, 1):
        t, _, force, rate = zip(*(each for each in samples if each.side == side), strict=True)
        axis = random.normal(size=3)
        askew = Rotation.from_rotvec(20 * axis / np.linalg.norm(axis), degrees=True)
        force = askew.apply(force)
        rate = askew.apply(rate) + np.radians(random.uniform(-1, 1, 3))
        rows = zip(t, force.tolist(), rate.tolist(), strict=True)
        sides += [Sample(time, side, *motion) for time, *motion in rows]
    return sorted(sides)


def there_and_back(seed):
    """Under way from the first sample, so that no stand reveals the gyroscopes' biases.

    The speed, the step's width and lopsidedness, and the turn's side and sharpness are drawn.
    """
    random = np.random.default_rng([seed, 2])
    speed, width, lopsided, bend = random.uniform([0.6, 0.1, -0.04, 0.3], [1.6, 0.26, 0.04, 0.6])
    straight = generated_walk((20 + 4 * bend) / speed, speed, seed, treadmill=False, rate=RATE)
    way = np.arange(-3, 27, 0.002)
    heading = random.choice([-1, 1]) * np.pi * (1 + np.tanh((way - 10 - 2 * bend) / bend)) / 2
    line = CubicSpline(way, np.cumsum(np.exp(1j * heading)) * 0.002)
    fields = {}
    for name, sign in (("left", 1), ("right", -1)):
        x, y, z = getattr(straight, f"{name}_ankle").T
        x, y = x + sign * lopsided / 2, y - y.mean() + sign * width / 2
        angle = CubicSpline(way, heading)(x)
        at = line(x) + 1j * y * np.exp(1j * angle)
        foot = Rotation.from_quat(getattr(straight, f"{name}_rotation"), scalar_first=True)
        foot = Rotation.from_rotvec(np.outer(angle, [0, 0, 1])) * foot
        fields[f"{name}_ankle"] = np.column_stack([at.real, at.imag, z])
        fields[f"{name}_rotation"] = foot.as_quat(scalar_first=True)
    return Walk(straight.t, **fields, belt_velocity=straight.belt_velocity)


def planted(walk):
    """A recorded walk, retimed so that each foot is still in the middle third of each stance.

    A fitted skeleton's feet never quite stop, and a real shoe does.
    """
    t, fields = np.arange(walk.t[0], walk.t[-1], 1 / RATE), {}
    for name in ("left", "right"):
        ankle, rotation = getattr(walk, f"{name}_ankle"), getattr(walk, f"{name}_rotation")
        edges = [0, *(i for each in strides(walk.t, ankle) for i in (each.start, each.end)), -1]
        stances = [(a, b) for a, b in walk.t[edges].reshape(-1, 2) if b > a]
        knots = [
            (a + share * (b - a), a + shown * (b - a))
            for a, b in stances
            for share, shown in ((0, 0), (1 / 3, 0.5), (2 / 3, 0.5), (1, 1))
        ]
        ends = [(walk.t[0] - 1,) * 2], [(walk.t[-1] + 1,) * 2]
        clock = PchipInterpolator(*np.transpose(ends[0] + knots + ends[1]))(t)
        turns = RotationSpline(walk.t, Rotation.from_quat(rotation, scalar_first=True))
        fields[f"{name}_ankle"] = CubicSpline(walk.t, ankle)(clock)
        fields[f"{name}_rotation"] = turns(clock).as_quat(scalar_first=True)
    return Walk(t, **fields, belt_velocity=np.zeros((len(t), 2)), name=walk.name)
