from collections.abc import Sequence

Vector = tuple[float, float, float]

class Strapdown:
    levelled: bool
    resting: bool
    trust: float
    jump: list[float]
    def advance(
        self, dt: float, acceleration_xyz: Sequence[float], rate_xyz: Sequence[float]
    ) -> None:
        """One sample in the sensor's axes: m/s2 with gravity, and rad/s."""
    def point(self, offset_xyz: Sequence[float]) -> Vector:
        """Where a point is that is fixed in the sensor's axes."""
    @property
    def rotation(self) -> list[list[float]]:
        """3 x 3, from the sensor's axes to the frame of its path."""
    def take_off_drift(self, rate: float) -> None:
        """The heading drifts by this many rad/s: count that to the gyroscope's bias."""
