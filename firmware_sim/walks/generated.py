"""A simulated person walking along +x, no two strides alike."""

from dataclasses import dataclass, replace

import numpy as np

from firmware_sim.walks import foot
from firmware_sim.walks.frames import moved
from firmware_sim.walks.full_body import with_full_body
from tripcore import InputError, Walk
from tripcore.walk import Floats

SPEEDS = (0.3, 2.0)  # m/s
LONGEST = 2 * 24 * 3600.0  # s
PELVIS_HEIGHT = 0.96  # m
HALF_WIDTH = 0.11  # m from the line of the walk to each ankle
SPARE_STEPS = 4  # before the start and after the end, so that every sample lies within a stride


@dataclass(frozen=True)
class _Steps:
    """One entry a step."""

    strike: Floats  # s
    swing: Floats  # s from toe-off to the strike
    footprint: Floats  # (steps, 2) m: the ankle of the flat foot
    yaw: Floats  # rad
    lift: Floats  # of the foot in swing, as a share of the usual

    def of_side(self, side: int) -> "_Steps":
        return _Steps(**{name: values[side::2] for name, values in vars(self).items()})


def generated_walk(
    seconds: float, speed: float = 0.8, seed: int = 0, treadmill: bool = True, rate: float = 60.0
) -> Walk:
    """Every field of a Walk. A longer walk with the same seed has the shorter one's steps."""
    if not SPEEDS[0] <= speed <= SPEEDS[1]:
        raise InputError(f"a generated walk goes at {SPEEDS[0]} to {SPEEDS[1]} m/s, not {speed}")
    if not (0 < seconds <= LONGEST and 10 <= rate <= 1000):
        raise InputError(
            f"a generated walk lasts up to two days at 10 to 1000 Hz, not {seconds} s at {rate} Hz"
        )
    t = np.arange(max(2, round(seconds * rate))) / rate
    steps, body = _plan_steps(seconds, speed, seed)
    left, right = (_foot_path(t, steps.of_side(side), 1 - 2 * side) for side in (0, 1))
    walk = Walk(
        t, left[0], right[0], left[1], right[1], left[2], right[2],
        pelvis=_pelvis_path(t, steps.strike, body, speed),
        belt_velocity=np.zeros((len(t), 2)),
        name=f"generated {speed:g} m/s, seed {seed}",
    )  # fmt: skip
    walk = with_full_body(walk)
    if not treadmill:
        return walk
    belt = np.tile([-speed, 0.0], (len(t), 1))
    return replace(moved(walk, belt * t[:, None]), belt_velocity=belt)


def _plan_steps(seconds: float, speed: float, seed: int) -> tuple[_Steps, Floats]:
    """The steps, and where the body is, (steps, 2), at each strike."""
    stride = 1.2 * speed**0.55
    period = stride / speed
    count = int(2.1 * seconds / period) + 4 * SPARE_STEPS
    noise = np.random.default_rng(seed).standard_normal((count, 9)).T
    unsteadiness = 0.7 + 0.3 / speed  # slow walking varies more

    lengthening = 0.018 * unsteadiness * _persistent(noise[0], 2)
    strike = np.cumsum(period / 2 * (1 + lengthening))
    strike -= strike[SPARE_STEPS]
    wander = np.column_stack([0.03 * _persistent(noise[1], 8), 0.02 * _persistent(noise[2], 6)])
    body = wander + np.outer(strike, [speed, 0.0])
    side = 1.0 - 2 * (np.arange(count) % 2)
    reach = 0.26 * stride + 0.008 * unsteadiness * noise[3]
    steps = _Steps(
        strike=strike,
        swing=period * min(0.29 + 0.1 * speed, 0.44) * (1 + lengthening + 0.008 * noise[4]),
        footprint=body + np.column_stack([reach, side * HALF_WIDTH + 0.01 * noise[5]]),
        yaw=np.radians(5 * side + 1.5 * noise[6]),
        lift=np.exp(0.15 * noise[7] + 0.1 * _persistent(noise[8], 6)),
    )
    return steps, body


def _persistent(noise: Floats, steps: int) -> Floats:
    """Noise of unit variance that changes over about so many steps."""
    age = np.arange(1, 8 * steps) / steps
    weights = age * np.exp(-2 * age)
    return np.convolve(noise, weights / np.linalg.norm(weights))[: len(noise)]


def _foot_path(t: Floats, steps: _Steps, outward: int) -> tuple[Floats, Floats, Floats]:
    """Ankle, toe and heel. The foot rolls over its tip, is carried forward and rolls flat."""
    step = np.searchsorted(steps.strike + 0.6 * steps.swing, t)  # changes while the foot is flat
    phase = 1 + (t - steps.strike[step]) / steps.swing[step]
    start, stride = steps.footprint[step - 1], np.diff(steps.footprint, axis=0)[step - 1]
    eased = np.clip(phase / 1.05, 0, 1) ** 1.05  # the heel skids a few millimetres
    carried = eased**2 * (3 - 2 * eased)
    yaw = steps.yaw[step - 1] + carried * np.diff(steps.yaw)[step - 1]
    pitch = foot.pitch_curve(phase, stride[:, 0])
    arch = foot.arch(phase)

    over_tip, over_heel = (
        foot.from_ankle((pivot[0], 0.0), 0 * pitch, yaw) - foot.from_ankle(pivot, pitch, yaw)
        for pivot in (foot.SOLE_TIP, foot.SOLE_HEEL)
    )
    ankle = (over_tip + over_heel) / 2
    # Whichever end of the sole is lower decides; in the air one gives way to the other smoothly.
    gap = (over_tip - over_heel) / 2
    rounded = np.hypot(gap[:, 2], 1e-9 + 0.012 * arch * steps.lift[step])
    ankle[:, :2] += gap[:, :2] * (gap[:, 2] / rounded)[:, None]
    ankle[:, :2] += start + carried[:, None] * stride
    ankle[:, 1] += outward * 0.012 * arch
    early = np.clip(phase, 0, 1)
    ankle[:, 2] += rounded + steps.lift[step] * (0.005 * arch + 3.6 * early**2 * (1 - early) ** 6)
    toe, heel = (foot.from_ankle(at, pitch, yaw) for at in (foot.TOE_MARKER, foot.HEEL_MARKER))
    return ankle, ankle + toe, ankle + heel


def _pelvis_path(t: Floats, strike: Floats, body: Floats, speed: float) -> Floats:
    """It is lowest and fastest just after a strike, and leans over the planted foot."""
    angle = np.pi * np.interp(t, strike, np.arange(len(strike)))
    x = np.interp(t, strike, body[:, 0]) + 0.012 * np.sin(2 * angle - 0.3)
    y = np.interp(t, strike, body[:, 1]) + (0.045 - 0.018 * speed) * np.sin(angle - 0.3)
    z = PELVIS_HEIGHT - 0.015 * speed * np.cos(2 * angle - 0.3)
    return np.column_stack([x, y, z])
