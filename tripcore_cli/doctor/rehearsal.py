"""Runs the real loop on the real inputs for a few seconds. No verdict leaves it."""

import logging
import socket
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from typing import NamedTuple

from bridge.address import LOOPBACK, Address
from bridge.logs import log
from bridge.loop.commentary import lacks_pelvis
from bridge.loop.loop import Loop
from bridge.loop.mistakes import Mistakes
from bridge.loop.service import Service
from bridge.settings import Settings
from bridge.settings.model import Record, View
from tripcore import InputError, Reason
from tripcore_cli.children import camera_child, other_children
from tripcore_cli.doctor.finding import Finding, failure

RATES = (45.0, 1100.0)  # Hz: feeds of 50 to 1000, measured over a few seconds
LASTING = 0.25  # a fault counts if it is there for this share of the rehearsal's second half
FEED_CURES = {
    Reason.FEED_STALE: "the feed has gaps: use a cable, and see that the sender keeps real time",
    Reason.FEED_FROZEN: "the feed repeats one sample: see that the suit streams into the model",
    Reason.FEED_IMPLAUSIBLE: "the feet move as no feet can: check the order of the values",
    Reason.NO_PREDICTION: "no predictions arrive: start `tripcore xsens-side`, or predict here",
}
CAMERA_CURES = {
    Reason.NO_CAMERA: "close other programs that use it, and plug it in again",
    Reason.CAMERA_STALE: "try another cable and port, or a longer --seconds",
    Reason.CAMERA_FROZEN: "plug it in again",
    Reason.CAMERA_COVERED: "uncover and clean it",
    Reason.CAMERA_CLOCK: "plug it in again, and keep the system's clock from stepping",
    Reason.NO_FLOOR: "tilt it about 40 degrees down, and calibrate again",
    Reason.NO_POSE: "send the pelvis's pose (long feet or MVN), or calibrated markers",
    Reason.MARKER_HIDDEN: "turn the markers towards the optical system",
}


class _Glance(NamedTuple):
    time: float
    samples: int
    reasons: Reason


class _Collected(Mistakes):
    """What `run` would log, kept for the report."""

    def __init__(self, loop: Loop) -> None:
        super().__init__(loop)
        self.messages: dict[object, str] = {}

    def tell(self, key: object, message: str) -> None:
        self.messages[key] = message


def rehearse(settings: Settings, seconds: float, *, with_camera: bool) -> Iterator[Finding]:
    log.addHandler(logging.NullHandler())
    glances = []
    try:
        with ExitStack() as closer:
            sink = closer.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
            sink.bind((LOOPBACK, 0))
            service = Service(_muted(settings, Address(*sink.getsockname())), closer)
            cameras = camera_child(settings) if with_camera else []
            loop, end = service.loop, time.monotonic() + seconds
            with service.running(other_children(service) + cameras, explain=False) as rounds:
                for _ in rounds:
                    glances.append(_Glance(time.monotonic(), loop.samples, Reason(loop.reasons)))
                    if glances[-1].time > end:
                        break
            mistakes = _Collected(loop)
            mistakes.check()
    except (InputError, OSError) as error:
        yield Finding("start", "fail", str(error), "correct the settings")
        return
    late = glances[len(glances) // 2 :]
    counts = Counter(reason for glance in late for reason in glance.reasons)
    lasting = Reason(sum(each for each, count in counts.items() if count > LASTING * len(late)))
    yield from _feed(settings, glances, lasting, list(mistakes.messages.values()))
    if loop.samples and lacks_pelvis(loop, settings, service.controller.options["calibration"]):
        found = "the feed has no pelvis to locate the camera, so the level is never clear"
        yield Finding("pose", "fail", found, CAMERA_CURES[Reason.NO_POSE])
    if cameras:
        can_locate = loop.samples and Reason.NO_CAMERA not in lasting
        yield from _depth(lasting if can_locate else lasting & ~Reason.NO_POSE)


def _muted(settings: Settings, sink: Address) -> Settings:
    return settings.model_copy(
        update={
            "network": settings.network.model_copy(update={"send_to": sink, "ground_to": None}),
            "osc": settings.osc.model_copy(update={"send_to": None}),
            "record": Record(),
            "view": View(),
        }
    )


def _feed(
    settings: Settings, glances: list[_Glance], lasting: Reason, mistakes: list[str]
) -> Iterator[Finding]:
    heard = [glance for glance in glances if glance.samples]
    if len(heard) > 1:
        mistakes = mistakes + [cure for reason, cure in FEED_CURES.items() if reason in lasting]
        rate = (heard[-1].samples - heard[0].samples) / (heard[-1].time - heard[0].time)
        if not RATES[0] <= rate <= RATES[1]:
            mistakes.append(f"{rate:.0f} samples arrive a second: send 50 to 1000")
        if not mistakes:
            yield Finding("feed", "ok", f"{rate:.0f} Hz, with no fault in its units, axes or clock")
    elif not mistakes:
        cure = "start the Xsens computer's stream, check the firewall, and have the wearer walk"
        yield Finding("feed", "warn", f"nothing arrived at {settings.network.listen}", cure)
    yield from (failure("feed", message) for message in mistakes)


def _depth(lasting: Reason) -> Iterator[Finding]:
    faults = [reason for reason in CAMERA_CURES if reason in lasting]
    for reason in faults:
        yield Finding("depth", "fail", reason.in_words()[0], CAMERA_CURES[reason])
    if not faults:
        yield Finding("depth", "ok", "frames arrive, and show no fault")
