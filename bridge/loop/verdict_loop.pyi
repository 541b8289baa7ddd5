from bridge.loop.durations import Durations
from bridge.loop.loop import Loop
from bridge.loop.ports import Inlet, Outlet
from bridge.loop.slots import Slots
from bridge.rings import Rings
from bridge.wire.encoder import Encoder
from tripcore import Controller

class VerdictLoop(Loop):
    slots: Slots
    slack_times: Durations
    lateness: Durations
    def __init__(
        self,
        core: Controller,
        inlet: Inlet,
        outlet: Outlet,
        encoder: Encoder,
        adapters: Inlet | None,
        rings: Rings,
        *,
        simulated: bool,
        snapshots: bool,
        ground_outlet: Outlet | None = None,
    ) -> None: ...
    def report_health(
        self,
        *,
        children: int,
        children_down: int,
        restarts: int,
        records_dropped: int,
        real_time: int,
    ) -> None: ...
