"""Ways in which steps differ, as covariances of outlines.

They are built on the gallery's own mean step, so they suit any sensor and any unit of force, and
they stand in for what a small gallery cannot estimate.
"""

from dataclasses import dataclass

import numpy as np

from tripcore.walk import Floats
from tripcore.walker.outline import BIN_EDGES

_PHASE = (BIN_EDGES[1:] + BIN_EDGES[:-1]) / 2


@dataclass(frozen=True)
class Variation:
    """Standard deviations, each as a share of what it varies."""

    level: float  # of the mean force
    duration: float  # of the stance time
    height: float  # of the force at one phase
    timing: float  # of the stance: how far a feature of the curve shifts
    reach: float  # of the stance: how far along it a change of height or timing extends

    def covariance(self, mean_outline: Floats) -> Floats:
        curve = mean_outline[2:]
        heights = self.height * curve / curve.max()
        shifts = self.timing * np.gradient(curve, _PHASE) * np.sqrt(np.sin(np.pi * _PHASE))
        nearness = np.exp(-0.5 * ((_PHASE[:, None] - _PHASE) / self.reach) ** 2)
        covariance = np.diag([self.level**2, self.duration**2, *np.zeros(len(curve))])
        covariance[2:, 2:] = (np.outer(heights, heights) + np.outer(shifts, shifts)) * nearness
        return covariance


STEP_TO_STEP = Variation(level=0.015, duration=0.05, height=0.03, timing=0.006, reach=0.12)
RIPPLE = Variation(level=0, duration=0, height=0.01, timing=0.002, reach=0.04)
PERSON_TO_PERSON = Variation(level=0.1, duration=0.1, height=0.07, timing=0.012, reach=0.12)
ANOTHER_SPEED = Variation(level=0.01, duration=0.12, height=0.05, timing=0.01, reach=0.18)
TURNING = Variation(level=0.02, duration=0.2, height=0.2, timing=0.03, reach=0.1)
