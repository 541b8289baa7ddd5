"""One foot: its strides, which way it points, and an ankle that moves as an ankle can.

Level vectors are complex numbers, x + iy, in the walk's frame unless they are called `own`.
"""

import cmath
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tripcore.inertial.strapdown import Strapdown

ANKLE_HEIGHT = 0.08  # m
FULL_STRIDE = 0.25  # m; a shorter one shows no direction
AXIS_MEMORY = 20.0  # m of walking over which the foot's forward axis is averaged
CATCH_UP, CATCH_UP_TIME = 0.5, 0.04  # m/s at most, and s: how fast the sensor's corrections show
STEERING_DISTANCE = 0.3  # m of swing over which the corrections of the tie show


class Stride(NamedTuple):
    """From one rest to the next."""

    chord: complex  # m
    path: float  # m along the swing
    swept: complex  # m2: the place as seen from the other foot, summed over the swing's moves
    facing: complex  # of unit length: where the foot pointed, half way
    turn: float  # rad by which the foot turned
    axis_change: float  # rad by which this stride changed the estimate of the forward axis


class Foot:
    def __init__(self, sensor_ahead: float) -> None:
        self.sensor = Strapdown()
        self.level, self.height = 0j, ANKLE_HEIGHT  # the ankle, as it is given out
        self.walked = False  # it has made a full stride, so it knows which way it points
        self.last_chord = 0j
        self._sensor_ahead = sensor_ahead
        self._heading = 1 + 0j  # turns the sensor's own frame into the walk's
        self._own = (0j, 0.0)  # the ankle in that frame: level, and up
        self._owed_level, self._owed_height = 0j, 0.0  # the sensor's corrections, yet to show
        self._misplaced = 0j  # the tie's
        self._forward = np.zeros(3)  # in the sensor's axes: the sum of recent strides
        self._to_ankle = [0.0, 0.0, 0.0]  # in those axes
        # Since it last landed: its rotation then, and the sums that will make a Stride.
        self._landed_rotation = np.eye(3)
        self._chord = self._swept = 0j
        self._path = 0.0

    @property
    def place(self) -> complex:
        """The best estimate of the ankle, which `level` follows."""
        return self.level + self._owed_level + self._misplaced

    @property
    def facing(self) -> complex:
        """Where it pointed when it last landed."""
        return self._pointing(self._landed_rotation)

    def advance(
        self, dt: float, acceleration: Sequence[float], rate: Sequence[float], other: complex
    ) -> Stride | None:
        """Take a sample, with the other foot's place. Gives the stride that it ends, if any."""
        levelled, rested, before = self.sensor.levelled, self.sensor.resting, self._own
        self.sensor.advance(dt, acceleration, rate)
        self._locate_ankle()
        if not levelled:
            self._begin_stride()
            return None
        move = (self._own[0] - before[0]) * self._heading
        self._show(dt, move, self._own[1] - before[1])
        self._chord += move
        if not self.sensor.resting:
            self._path += abs(move)
            self._swept += (self.place - move / 2 - other) * move.conjugate()
            return None
        return None if rested else self._end_stride()

    def correct(self, shift: complex, turn: float, drift: float) -> None:
        """By m, rad and rad/s. A planted foot stays: the shift shows in its next swing."""
        self._misplaced += shift
        self._heading *= cmath.rect(1, turn)
        self.sensor.take_off_drift(-drift)

    def put(self, footprint: complex, turn: complex) -> None:
        """Start afresh from this footprint, turned by a complex number of unit length."""
        self._heading *= turn
        self._chord *= turn
        self.last_chord *= turn
        self.level, self.height = footprint + self._chord, ANKLE_HEIGHT
        self._owed_level, self._owed_height, self._misplaced = 0j, 0.0, 0j
        self._path, self._swept = 0.0, 0j

    def _show(self, dt: float, move: complex, rise: float) -> None:
        """Show the sensor's motion as far as it is trusted, and the rest as a foot could move."""
        x, y, z = self.sensor.jump
        trust, resting = self.sensor.trust, self.sensor.resting
        shown = trust * (move - complex(x, y) * self._heading)
        steered = 0 if resting else self._misplaced * min(1.0, abs(shown) / STEERING_DISTANCE)
        self._misplaced -= steered
        self.level += shown + steered
        self._owed_level += move - shown
        self.height += trust * (rise - z)
        self._owed_height += rise - trust * (rise - z)
        if resting:
            self._owed_height = ANKLE_HEIGHT - self.height
        allowed = dt * CATCH_UP * (1.0 if resting else trust**4)
        share = min(dt / CATCH_UP_TIME, allowed / (abs(self._owed_level) + 1e-12))
        self.level += share * self._owed_level
        self._owed_level *= 1 - share
        share = min(dt / CATCH_UP_TIME, allowed / (abs(self._owed_height) + 1e-12))
        self.height += share * self._owed_height
        self._owed_height *= 1 - share

    def _locate_ankle(self) -> None:
        x, y, z = self.sensor.point(self._to_ankle)
        self._own = (complex(x, y), z)

    def _pointing(self, rotation: np.ndarray) -> complex:
        x, y, _ = rotation @ self._forward
        return cmath.rect(1, cmath.phase(complex(x, y) * self._heading))

    def _begin_stride(self) -> None:
        self._landed_rotation = np.array(self.sensor.rotation)
        self._chord = self._swept = 0j
        self._path = 0.0

    def _end_stride(self) -> Stride:
        first, last = self._landed_rotation, np.array(self.sensor.rotation)
        believed = self._pointing(last)
        if abs(self._chord) > FULL_STRIDE:
            self._learn_axis((first + last) / 2)
        before, after = self._pointing(first), self._pointing(last)
        turn = cmath.phase(after / before)
        facing = before * cmath.rect(1, turn / 2)
        stride = Stride(
            self._chord, self._path, self._swept, facing, turn, cmath.phase(after / believed)
        )
        self.last_chord = self._chord
        self._begin_stride()
        return stride

    def _learn_axis(self, rotation: np.ndarray) -> None:
        """Forward is where the foot mostly goes, so the sensor may be strapped on any way."""
        own = self._chord / self._heading
        self._forward *= np.exp(-abs(own) / AXIS_MEMORY)
        self._forward += abs(own) * ([own.real, own.imag, 0.0] @ rotation)
        scale = self._sensor_ahead / (np.linalg.norm(self._forward) + 1e-12)
        self._to_ankle = (-scale * self._forward).tolist()
        before = self._own[0]
        self._locate_ankle()
        self._misplaced += (self._own[0] - before) * self._heading
        self.walked = True
