from bridge.loop.loop import Loop
from bridge.loop.ports import Inlet, Outlet
from bridge.wire.encoder import Encoder
from tripcore.controller.core import Core

class ForecastLoop(Loop):
    replies: Inlet
    def __init__(
        self, core: Core, inlet: Inlet, outlet: Outlet, encoder: Encoder, replies: Inlet
    ) -> None: ...
