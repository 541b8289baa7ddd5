"""How data crosses the loop's boundary: shared-memory rings whose writer never waits."""

from dataclasses import dataclass

from bridge.rings.frames import ColourRing, DepthRing
from bridge.rings.journal import HealthRing, JournalRing, SnapshotRing

_LATE_START = 2.0  # s of frames kept for a recorder that starts late or stalls
_FEW = 4  # slots for readers that want only the newest record


@dataclass(frozen=True)
class Rings:
    depth: DepthRing  # camera -> loop, recorder, view
    colour: ColourRing  # camera -> view, recorder
    journal: JournalRing  # loop -> recorder, view, simulated camera, OSC
    health: HealthRing  # loop -> recorder, view
    snapshots: SnapshotRing  # loop -> view

    @classmethod
    def create(cls, *, recording: bool = False, frame_rate: float = 30) -> "Rings":
        """Pages cost memory only once they are written, so small frames make small rings."""
        return cls(
            DepthRing(round(_LATE_START * frame_rate) if recording else _FEW),
            ColourRing(_FEW),
            JournalRing(2048 if recording else 512),
            HealthRing(1024),
            SnapshotRing(_FEW),
        )

    def descriptors(self) -> list[int]:
        return [ring.memory.descriptor for ring in vars(self).values()]
