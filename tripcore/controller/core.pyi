from tripcore.gait.ground_frame import GroundFrame
from tripcore.gait.predictor import Predictor
from tripcore.pose.locator import Locator
from tripcore.risk.monitor import Monitor
from tripcore.terrain.terrain_map import TerrainMap

FASTEST_BELT: float

class Core:
    def __init__(
        self,
        ground: GroundFrame,
        predictor: Predictor | None,
        locator: Locator,
        terrain: TerrainMap,
        monitor: Monitor,
        profile_count: int,
    ) -> None: ...
    @property
    def predictor(self) -> Predictor | None: ...
    @property
    def terrain(self) -> TerrainMap: ...
    @property
    def locator(self) -> Locator: ...
