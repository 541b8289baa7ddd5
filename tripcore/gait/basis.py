"""Gaussian basis functions over a swing's phase, which runs from 0 to 1."""

import numpy as np
from numpy.typing import ArrayLike

from tripcore.walk import Floats

PATH_POINTS = 32  # as in forecast.pxd
PHASES = np.linspace(0.0, 1.0, PATH_POINTS)
RIDGE = 1e-6


def basis(count: int, phases: ArrayLike = PHASES) -> Floats:
    """Φ, (phases, count). Each function is as wide as their spacing, and each row sums to 1."""
    distance = np.asarray(phases)[:, None] * (count - 1) - np.arange(count)
    bumps = np.exp(-0.5 * distance**2)
    return np.asarray(bumps / bumps.sum(axis=1, keepdims=True))


def projection(count: int) -> Floats:
    """(ΦᵀΦ + λI)⁻¹Φᵀ, (count, PATH_POINTS): takes a path to its weights."""
    phi = basis(count)
    return np.asarray(np.linalg.solve(phi.T @ phi + RIDGE * np.eye(count), phi.T), np.float64)
