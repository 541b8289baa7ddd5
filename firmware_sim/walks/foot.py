"""The simulated foot, and how it rolls through a step.

Phase is 0 where the toe leaves the floor and 1 where the heel is back on it. Pitch is in
radians, toes up.
"""

import numpy as np

from tripcore.walk import Floats

ANKLE_HEIGHT = 0.08  # m above the sole
# (ahead, up) of the ankle on a flat foot, m.
TOE_MARKER = (0.14, -0.04)
HEEL_MARKER = (-0.06, -0.035)
SOLE_TIP = (0.17, -ANKLE_HEIGHT)
SOLE_HEEL = (-0.06, -ANKLE_HEIGHT)


def pitch_curve(phase: Floats, stride_length: Floats) -> Floats:
    """Two lopsided bells: toes down at push-off, toes up at heel strike; more in a long stride."""
    down = np.radians(np.minimum(10 + 39 * stride_length, 68))
    up = np.radians(np.clip(28 * stride_length - 10, 0, 30))
    return up * _bell(phase, 0.92, 0.2, 0.17) - down * _bell(phase, 0.13, 0.26, 0.4)


def _bell(phase: Floats, peak: float, rise: float, fall: float) -> Floats:
    return np.exp(-np.square((phase - peak) / np.where(phase < peak, rise, fall)))


def arch(phase: Floats) -> Floats:
    """1 in mid-swing, and smoothly 0 in stance."""
    return np.square(np.sin(np.pi * np.clip(phase, 0, 1)))


def from_ankle(point: tuple[float, float], pitch: Floats, yaw: Floats) -> Floats:
    """Where a point of the foot is, (N, 3), seen from the ankle."""
    ahead = point[0] * np.cos(pitch) - point[1] * np.sin(pitch)
    up = point[0] * np.sin(pitch) + point[1] * np.cos(pitch)
    return np.column_stack([ahead * np.cos(yaw), ahead * np.sin(yaw), up])
