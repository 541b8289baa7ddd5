from bridge.loop.clock import SenderClock
from bridge.loop.durations import Durations
from bridge.loop.ports import Inlet, Outlet
from bridge.wire.encoder import Encoder
from tripcore.controller.core import Core

class Loop:
    inlet: Inlet
    adapters: Inlet | None
    outlet: Outlet
    feed_clock: SenderClock
    turns: int
    samples: int
    sightings: int
    forecasts: int
    rejected: int
    body_has: int
    reasons: int
    reasons_seen: int
    answer_times: Durations
    def __init__(
        self,
        core: Core,
        inlet: Inlet,
        outlet: Outlet,
        encoder: Encoder,
        adapters: Inlet | None = None,
    ) -> None: ...
    def run(self) -> None: ...
    @property
    def wake_at(self) -> float: ...
    def stop(self) -> None: ...
    def step(self, now: float) -> None: ...
