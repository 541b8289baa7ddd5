"""Joins two sensors' paths into one walk.

Each sensor knows its own path but neither its heading nor where the other is. The first strides
set both to go along +x. From then on, after each stride, a foot is steered a little towards walking
beside the other. Level positions are complex numbers here: x + iy.
"""

import cmath
import math
from collections.abc import Sequence

from tripcore.errors import InputError
from tripcore.inertial.strapdown import Strapdown

Vector = tuple[float, float, float]
LEFT, RIGHT = 0, 1
ANKLE_HEIGHT = 0.08  # m
STEP_WIDTH = 0.2  # m between the ankles, assumed
FULL_STRIDE = 0.25  # m; a shorter one shows no direction
LONGEST_GAP = 0.045  # s without samples that a foot's path survives
LONGEST_SWING = 4.0  # s without rest, after which the drift is too large to trust
FARTHEST_APART = 1.6  # m
SHIFT_GAIN, STEER_GAIN = 0.12, 0.03  # of the misplacement, corrected at each stride
UNSTEADY = 0.3  # a stride that differs from the last by this share counts half,
ASTRAY = 0.3  # unless the foot is this many metres out of place
EARLY_STRIDES = 4  # the gains start higher, and fall over about so many strides
CATCH_UP, CATCH_UP_TIME = 0.5, 0.04  # m/s at most, and s: how fast a correction is shown
STEERING_DISTANCE = 0.3  # m of swing over which a foot is moved towards its proper place


class _Foot:
    def __init__(self) -> None:
        self.sensor = Strapdown()
        self.time: float | None = None
        self.rested_at = 0.0
        self.to_ankle: Vector = (0.0, 0.0, 0.0)  # in the sensor's axes
        self.own = (0j, 0.0)  # the ankle in the sensor's own frame: level, and up
        self.heading: complex | None = None  # turns that frame into the walk's
        self.level, self.height = 0j, ANKLE_HEIGHT  # the ankle, as it is given out
        self.owed_level, self.owed_height = 0j, 0.0  # corrections that are yet to show
        self.misplaced = 0j  # how far it should be from where it is, judging by the other foot
        self.footprint = 0j  # where it last rested, with those corrections
        self.stride = 0j  # the last one
        self.strides = 0

    def advance(self, dt: float, acceleration: Sequence[float], rate: Sequence[float]) -> None:
        """Show the sensor's motion as far as it is trusted, and the rest as a foot could move."""
        self.sensor.advance(dt, acceleration, rate)
        before, heading = self.own, self.heading or 1
        self.measure()
        x, y, z = self.sensor.jump
        move = (self.own[0] - before[0]) * heading
        shown = self.sensor.trust * (move - complex(x, y) * heading)
        steered = self.misplaced * min(1.0, abs(shown) / STEERING_DISTANCE)
        self.misplaced -= steered
        self.level += shown + steered
        self.owed_level += move - shown
        rise = self.sensor.trust * (self.own[1] - before[1] - z)
        self.height += rise
        self.owed_height += self.own[1] - before[1] - rise
        if self.sensor.resting:
            self.owed_height = ANKLE_HEIGHT - self.height
        allowed = dt * CATCH_UP * (1.0 if self.sensor.resting else self.sensor.trust**4)
        share = min(dt / CATCH_UP_TIME, allowed / (abs(self.owed_level) + 1e-12))
        self.level += share * self.owed_level
        self.owed_level *= 1 - share
        share = min(dt / CATCH_UP_TIME, allowed / (abs(self.owed_height) + 1e-12))
        self.height += share * self.owed_height
        self.owed_height *= 1 - share

    def measure(self) -> None:
        x, y, z = self.sensor.point(self.to_ankle)
        self.own = (complex(x, y), z)

    @property
    def place(self) -> complex:
        return self.level + self.owed_level + self.misplaced


class FootTracker:
    """Online: no output depends on a later sample. The floor is taken to be level.

    `sensor_ahead` is how far ahead of the ankle each sensor sits, in metres. It may face any way.
    """

    def __init__(self, sensor_ahead: float = 0.08) -> None:
        if not -0.15 <= sensor_ahead <= 0.3:
            raise InputError(f"a sensor sits -0.15 to 0.3 m ahead of the ankle, not {sensor_ahead}")
        self._sensor_ahead = sensor_ahead
        self._feet = [_Foot(), _Foot()]
        self._joined = False
        self.losses = 0  # how often tracking had to start again

    def add(
        self, side: int, t: float, acceleration: Sequence[float], rate: Sequence[float]
    ) -> None:
        """A sample of foot 0 (left) or 1, in the sensor's axes: m/s2 with gravity, and rad/s.

        Give the two feet's samples in the order of their times.
        """
        if side not in (LEFT, RIGHT) or len(acceleration) != 3 or len(rate) != 3:
            raise InputError("a sample is a side, 0 or 1, a time and two vectors of 3 values")
        if not abs(t + sum(acceleration) + sum(rate)) < 1e15:
            raise InputError("a sample must not hold NaN or infinity")
        foot = self._feet[side]
        last, foot.time = foot.time, t
        if last is None or not foot.sensor.levelled:
            foot.rested_at = t
        if last is None or t == last:
            return
        if not 0 < t - last <= LONGEST_GAP or t - foot.rested_at > LONGEST_SWING:
            self._lose(side)
            return
        rested, place = foot.sensor.resting, foot.place
        foot.advance(t - last, acceleration, rate)
        if foot.sensor.resting:
            foot.rested_at = t
        elif rested:  # the end of a rest is when its place is known best
            if abs(place - foot.footprint) > FULL_STRIDE:
                self._end_stride(side)
            foot.footprint = foot.place
        if self._joined and abs(foot.level - self._feet[1 - side].level) > FARTHEST_APART:
            self._lose(LEFT, RIGHT)

    @property
    def ankles(self) -> tuple[Vector, Vector] | None:
        """Left and right, in metres. None until both feet have made a stride, and after a loss."""
        if not self._joined:
            return None
        left, right = ((foot.level.real, foot.level.imag, foot.height) for foot in self._feet)
        return left, right

    def _lose(self, *sides: int) -> None:
        self.losses += self._joined
        self._joined = False
        for side in sides:
            self._feet[side] = _Foot()

    def _end_stride(self, side: int) -> None:
        foot, other = self._feet[side], self._feet[1 - side]
        stride = foot.place - foot.footprint
        # In steady walking the other foot stands abreast of the middle of this stride.
        beside = STEP_WIDTH * (1j if side == LEFT else -1j)
        if not self._joined:
            self._start(foot, stride)
            if other.heading is not None:
                foot.level = other.footprint + beside + abs(stride) / 2
                self._joined = True
            return
        along = stride / abs(stride)
        middle = foot.footprint + stride / 2
        passed = (other.footprint, other.footprint - other.stride)  # it may have stepped since
        error = min((each - middle for each in passed), key=abs) / along + beside
        unsteady = abs(stride - foot.stride) / abs(stride)  # in a turn, a start or a stop
        foot.stride = stride
        early = 1 + 2 * math.exp(-foot.strides / EARLY_STRIDES)
        error /= 1 + (unsteady / UNSTEADY) ** 4 / (1 + (abs(error) / ASTRAY) ** 4)
        foot.misplaced += early * SHIFT_GAIN * error * along
        assert foot.heading is not None
        foot.heading *= cmath.exp(1j * early**2 * STEER_GAIN * error.imag / max(abs(stride), 0.8))
        foot.strides += 1

    def _start(self, foot: _Foot, stride: complex) -> None:
        """Call this stride's direction +x, which also tells where the ankle is."""
        own = stride / abs(stride) / (foot.heading or 1)
        back = -self._sensor_ahead * own
        foot.heading, foot.stride, foot.strides = 1 / own, abs(stride), 0
        foot.to_ankle = foot.sensor.in_own_axes((back.real, back.imag, 0.0))
        foot.measure()
        foot.level = foot.owed_level = foot.misplaced = 0j
        foot.height, foot.owed_height = ANKLE_HEIGHT, 0.0
