"""Starts the loop and the stand-ins, and watches until the walk ends."""

import socket
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

from bridge.address import LOOPBACK, Address
from bridge.children.supervisor import Child
from bridge.loop.service import Service
from bridge.settings import load_settings
from bridge.wire.layouts import Child as Bit
from bridge.wire.receiver import Reading
from firmware_sim.live.outcome import Outcome
from firmware_sim.live.stage import Stage
from tripcore_cli.children import other_children


@dataclass
class Progress:
    stage: Stage
    service: Service
    outcome: Outcome
    reading: Reading = field(default_factory=Reading)  # the newest

    @property
    def t(self) -> float:
        """Of the newest posture, on the walk's clock."""
        return self.outcome.postures[-1].t

    @property
    def elapsed(self) -> float:
        return self.t - float(self.stage.walk.t[0])


def play_demo(
    stage: Stage, options: Mapping[str, object], show: Callable[[Progress], None]
) -> dict[str, Any]:
    """`show` is called 20 times a second while the walk lasts. Returns the summary."""
    board = _free_address()
    network = {"network.listen": f"{LOOPBACK}:0", "network.send_to": board}
    settings = load_settings(options={**network, "camera.source": "sim", **options})

    def stand_in(name: str, function: str, bit: int = 0, **arguments: object) -> Child:
        entry = f"firmware_sim.live.stand_ins:{function}"
        return Child(
            name, entry, {"stage": stage, **arguments}, bit=bit, shared=stage.descriptors()
        )

    with ExitStack() as closer:
        service = Service(settings, closer)
        children = [
            *other_children(service),
            stand_in("camera", "camera", Bit.CAMERA),
            stand_in("firmware", "firmware", listen=board),
            stand_in("Xsens computer", "xsens_computer", send_to=service.address),
        ]
        outcome = Outcome(stage)
        progress = Progress(stage, service, outcome)
        postures, readings = stage.postures.reader(), stage.readings.reader()
        with service.running(children, explain=False) as rounds:
            for supervisor in rounds:
                for _, (t, reading) in readings.drain():
                    progress.reading = reading
                    outcome.add_level(t, reading.level)
                for _, posture in postures.drain():
                    outcome.add_posture(posture)
                if supervisor.children["Xsens computer"].done:
                    break
                if outcome.postures and progress.t < stage.walk.t[-1]:
                    show(progress)
    return {**outcome.summary(), "timing": service.timing()}


def _free_address() -> Address:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind((LOOPBACK, 0))
        return Address(*probe.getsockname())
