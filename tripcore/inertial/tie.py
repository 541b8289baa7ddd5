"""What two feet of one body tell about each other's drift: a Kalman filter, stride by stride.

Dead reckoning lets the feet drift apart, but a walker's do not. Averaged over its path, a swinging
foot passes the planted one abreast and a step's width away, in turns too, and the two point the
same way. The filter's state is the error of the left foot less that of the right, in place,
heading and the heading's drift. Their common error cannot be seen, and only turns the whole walk.
"""

import cmath
from typing import NamedTuple

import numpy as np

from tripcore.inertial.foot import FULL_STRIDE, Stride

PLACE, HEADING, DRIFT = slice(0, 2), 2, 3
PASSING_WIDTH = 0.2  # m between the ankles. Sensors on the feet cannot measure it.

# Standard deviations of the errors at the start: along and across in m, rad, rad/s.
AT_FIRST = np.array([0.05, 0.1, 0.5, 0.015])
# What each metre of stride, each radian of turn and each second adds to them, as a random walk.
PER_METRE = np.array([0.006, 0.03, 0.012, 0.0])
PER_RADIAN = np.array([0.03, 0.04, 0.02, 0.0])
PER_SECOND = np.array([0.0, 0.0, 0.002, 0.0005])
# How far a stride strays from the usual: along and across in m, and its facing in rad.
STEADY = np.array([0.15, 0.03, 0.12])
TURNING = np.array([0.03, 0.03, 0.25])  # more, for each radian of turn
UNEVEN = np.array([0.3, 0.03, 0.2])  # for each metre by which it is longer than the other foot's
SHORT = np.array([0.15, 0.1, 0.2])  # for a stride of FULL_STRIDE, falling with the length squared
LONGEST_DRIFT = 3.0  # s; in a longer stand each sensor finds its own bias


class Error(NamedTuple):
    """Of the left foot, less that of the right."""

    place: complex  # m
    heading: float  # rad
    drift: float  # rad/s


class Tie:
    def __init__(self, t: float) -> None:
        self._time = t
        self._state = np.zeros(4)
        self._covariance = np.diag(AT_FIRST**2)
        self._surprise = 0.0  # of recent strides, in variances

    def weigh(
        self, t: float, sign: int, stride: Stride, other_facing: complex, other_chord: complex
    ) -> Error:
        """The error that the caller must now take off. `sign` is 1 for the left foot, else -1."""
        seconds, self._time = min(t - self._time, LONGEST_DRIFT), t
        self._covariance[HEADING, HEADING] += stride.axis_change**2
        self._carry(stride, seconds)
        if min(abs(stride.chord), stride.path) > FULL_STRIDE:
            self._observe(sign, stride, other_facing, other_chord)
        self._carry(stride, seconds)
        x, y, heading, drift = self._state.tolist()
        self._state[:] = 0
        return Error(complex(x, y), heading, drift)

    def _carry(self, stride: Stride, seconds: float) -> None:
        """Through half of the stride. Each foot has half of the heading's error."""
        change = np.eye(4)
        aside = 1j * stride.chord / 4
        change[PLACE, HEADING] = aside.real, aside.imag
        change[HEADING, DRIFT] = seconds / 2
        added = (
            PER_METRE**2 * stride.path + PER_RADIAN**2 * abs(stride.turn) + PER_SECOND**2 * seconds
        )
        axes = np.eye(4)
        axes[PLACE, PLACE] = _matrix(stride.facing)
        self._state = change @ self._state
        self._covariance = change @ self._covariance @ change.T + axes * (added / 2) @ axes.T

    def _observe(
        self, sign: int, stride: Stride, other_facing: complex, other_chord: complex
    ) -> None:
        forwards = 1 if (stride.chord / stride.facing).real >= 0 else -1
        passing = sign * forwards * stride.swept / stride.path - 1j * PASSING_WIDTH
        seen = np.array(
            [passing.real, passing.imag, sign * cmath.phase(stride.facing / other_facing)]
        )
        along = forwards * stride.chord / stride.path
        model = np.zeros((3, 4))
        model[:2, PLACE] = _matrix(along.conjugate())
        model[2, HEADING] = 1
        length = abs(stride.chord)
        noise = np.diag(
            STEADY**2
            + (TURNING * stride.turn) ** 2
            + (UNEVEN * (length - abs(other_chord))) ** 2
            + (SHORT * (FULL_STRIDE / length) ** 2) ** 2
        )
        misfit = seen - model @ self._state
        surprise = misfit @ np.linalg.solve(model @ self._covariance @ model.T + noise, misfit) / 3
        # One odd stride is the wearer's doing, and counts for less. A run of them is the sensors'.
        self._covariance[:3, :3] *= max(1.0, min(surprise, self._surprise))
        noise *= max(1.0, surprise / max(1.0, self._surprise))
        self._surprise = surprise
        spread = model @ self._covariance @ model.T + noise
        gain = np.linalg.solve(spread, model @ self._covariance).T
        self._state += gain @ misfit
        self._covariance -= gain @ spread @ gain.T


def _matrix(factor: complex) -> list[list[float]]:
    """It does to (x, y) what multiplying does to x + iy."""
    return [[factor.real, -factor.imag], [factor.imag, factor.real]]
