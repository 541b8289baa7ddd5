"""Joins two sensors' paths into one walk.

Each sensor knows its own path but neither its heading nor where the other is. Once both feet have
made a stride they are put side by side, pointing along +x, and from then on a `Tie` holds them so.
"""

from collections.abc import Sequence

from tripcore.errors import InputError
from tripcore.inertial.foot import FULL_STRIDE, Foot, Stride
from tripcore.inertial.tie import PASSING_WIDTH, Tie

Vector = tuple[float, float, float]
LEFT, RIGHT = 0, 1
SIGNS = (1, -1)  # of each foot's offset to the left
LONGEST_GAP = 0.045  # s without samples that a foot's path survives
LONGEST_SWING = 4.0  # s without rest, after which the drift is too large to trust
FARTHEST_APART = 1.6  # m


class FootTracker:
    """Online: no output depends on a later sample. The floor is taken to be level.

    `sensor_ahead` is how far ahead of the ankle each sensor sits, in metres. It may face any way.
    """

    def __init__(self, sensor_ahead: float = 0.08) -> None:
        if not -0.15 <= sensor_ahead <= 0.3:
            raise InputError(f"a sensor sits -0.15 to 0.3 m ahead of the ankle, not {sensor_ahead}")
        self._sensor_ahead = sensor_ahead
        self._feet = [Foot(sensor_ahead), Foot(sensor_ahead)]
        self._times: list[float | None] = [None, None]
        self._rested_at = [0.0, 0.0]
        self._tie: Tie | None = None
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
        foot, other = self._feet[side], self._feet[1 - side]
        last, self._times[side] = self._times[side], t
        if foot.sensor.resting or not foot.sensor.levelled:
            self._rested_at[side] = t
        if last is None or t == last:
            return
        if not 0 < t - last <= LONGEST_GAP or t - self._rested_at[side] > LONGEST_SWING:
            self._lose(side)
            return
        stride = foot.advance(t - last, acceleration, rate, other.place)
        if stride and self._tie:
            error = self._tie.weigh(t, SIGNS[side], stride, other.facing, other.last_chord)
            for each, sign in zip(self._feet, SIGNS, strict=True):
                share = -sign / 2
                each.correct(share * error.place, share * error.heading, share * error.drift)
        elif stride and abs(stride.chord) > FULL_STRIDE and other.walked:
            self._join(t, side, stride)
        if self._tie and abs(foot.level - other.level) > FARTHEST_APART:
            self._lose(LEFT, RIGHT)

    @property
    def ankles(self) -> tuple[Vector, Vector] | None:
        """Left and right, in metres. None until both feet have made a stride, and after a loss."""
        if self._tie is None:
            return None
        left, right = ((foot.level.real, foot.level.imag, foot.height) for foot in self._feet)
        return left, right

    def _join(self, t: float, side: int, stride: Stride) -> None:
        """This stride is taken to have passed the other foot half way."""
        foot, other = self._feet[side], self._feet[1 - side]
        other.put(0j, 1 / other.facing)
        beside = SIGNS[side] * 1j * PASSING_WIDTH
        foot.put(beside + stride.chord / stride.facing / 2, 1 / stride.facing)
        self._tie = Tie(t)

    def _lose(self, *sides: int) -> None:
        self.losses += self._tie is not None
        self._tie = None
        for side in sides:
            self._feet[side] = Foot(self._sensor_ahead)
