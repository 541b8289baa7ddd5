"""What the demo's stand-ins share in place of a room: the wearer's body and the motors' wires."""

import pickle
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bridge.labfiles.motion import belt_travel
from bridge.rings.ring import Ring
from bridge.wire.receiver import Reading
from firmware_sim.live.course import Obstacle, lay_course
from firmware_sim.scene import Scene
from firmware_sim.walks import in_ground_frame, with_full_body
from firmware_sim.xsens_computer import Sample
from tripcore import Walk
from tripcore.series import POINTS, interpolated
from tripcore.walk import Floats


class Posture(NamedTuple):
    t: float  # s on the walk's clock
    host_time: float
    sample: Sample  # as walked, with the exoskeleton's work, in the room's frame


class Heard(NamedTuple):
    t: float  # s on the walk's clock
    reading: Reading


class ObjectRing(Ring):  # type: ignore[type-arg]
    """For small Python objects between our own processes."""

    def __init__(self) -> None:
        super().__init__(1024, 4096)

    def write(self, record: object) -> None:
        self.write_bytes(pickle.dumps(record))

    def _decode(self, number: int, record: bytes) -> Any:
        return pickle.loads(record)


class Stage:
    def __init__(self, walk: Walk, pause: Obstacle | None = None) -> None:
        """The course begins with `pause`, if the walk does."""
        self.walk = with_full_body(walk)
        self.ground_walk = in_ground_frame(self.walk)
        self.course = [pause] if pause else []
        self.course += lay_course(self.ground_walk, pause.box.vanishes_at if pause else -np.inf)
        self.scene = Scene([obstacle.box for obstacle in self.course])
        self.postures = ObjectRing()  # written by the Xsens computer
        self.readings = ObjectRing()  # written by the firmware
        # Column by column, or each interpolation would copy the whole walk's.
        self._travel = np.asfortranarray(np.pad(belt_travel(self.walk), ((0, 0), (0, 1))))

    def descriptors(self) -> list[int]:
        return [self.postures.memory.descriptor, self.readings.memory.descriptor]

    def travel(self, t: float) -> Floats:
        """What to add to a point in the room to get the ground frame, (3,)."""
        return np.array([np.interp(t, self.walk.t, axis) for axis in self._travel.T])

    def as_walked(self, postures: Sequence[Posture]) -> Walk:
        """In the ground frame."""
        t = np.array([posture.t for posture in postures])
        travel = interpolated(t, self.walk.t, self._travel)
        fields: dict[str, Any] = {
            name: np.array([each.sample[name] for each in postures])
            + (travel if name in POINTS else 0)
            for name in postures[0].sample
        }
        return Walk(t, **fields, belt_velocity=np.zeros((len(t), 2)))
