"""The Xsens computer, put together. It has no children and no rings, so it runs on Windows too."""

from contextlib import ExitStack
from typing import Any

from bridge.address import Address
from bridge.logs import log
from bridge.loop.forecast_loop import ForecastLoop
from bridge.loop.mistakes import Mistakes
from bridge.loop.network import address_of, open_inlet, open_ports
from bridge.loop.ports import Outlet
from bridge.loop.thread import LoopThread
from bridge.settings import Settings
from bridge.wire.encoder import Encoder
from tripcore import Controller, InputError


def forecast_loop(settings: Settings, closer: ExitStack) -> ForecastLoop:
    if settings.network.send_to is None:
        raise InputError("give --send-to HOST:PORT, where the main computer listens")
    controller = Controller(**settings.controller_arguments())
    inlet, outlet = open_ports(settings.network, closer)
    if address_of(inlet) == outlet.address:
        raise InputError(f"{outlet.address} is this side itself: give --send-to the main computer")
    # A socket of its own, so that the main computer's replies do not land among the feet.
    replies = open_inlet(Address(outlet.socket.getsockname()[0], 0), outlet.address.host, closer)
    return ForecastLoop(
        controller, inlet, Outlet(replies.socket, outlet.address), Encoder(), replies
    )


def serve(loop: ForecastLoop, settings: Settings) -> dict[str, Any]:
    """Run until Ctrl-C or SIGTERM, and return the timing in seconds."""
    thread, mistakes = LoopThread(loop, settings.realtime), Mistakes(loop)
    log.info("listening on %s; predictions go to %s", address_of(loop.inlet), loop.outlet.address)
    with thread.running():
        for _ in thread.rounds():
            mistakes.check()
    return {
        "predictions": loop.answer_times.count,
        "samples": loop.samples,
        "rejected": loop.rejected,
        "wake_to_prediction": loop.answer_times.summary(),
    }
