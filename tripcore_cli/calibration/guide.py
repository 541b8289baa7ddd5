"""Runs the loop and the camera, and tells the wearer what to do."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

from bridge.loop.service import Service
from bridge.rings.frames import DepthRing
from bridge.settings import Settings
from tripcore import InputError, Reason
from tripcore.pose.calibrating import Observations
from tripcore_cli.calibration.collector import Collector
from tripcore_cli.children import camera_child, other_children

PATIENCE, CAMERA_PATIENCE = 30.0, 3.0  # s for every input to arrive; for a camera to be there
GET_READY, STAGE = 4.0, 12.0  # s
TILTS = (
    "Bow from the hips, about 25 degrees, and straighten up again: once every 2 seconds.",
    "Stand upright and lean left and right, hips and all, about 15 degrees: once every 2 seconds.",
)
STEPS = (
    "Step about, half a metre forward, back and to each side, turning 45 degrees left and right. "
    "Keep the markers in view."
)


def guide(settings: Settings) -> Observations:
    with ExitStack() as closer:
        service = Service(settings, closer)
        # The loop gets none of these frames, so it stays `unknown` and gives no advice meanwhile.
        service.rings = replace(service.rings, depth=DepthRing(16))
        collector = Collector(service.rings)
        children = other_children(service) + camera_child(settings)
        with service.running(children, explain=False) as rounds:
            _await_inputs(rounds, collector, expect_markers=bool(settings.ndi.server))
            _say("Stand on a still, bare floor, with a support within reach. Starting shortly.")
            _collect(rounds, collector, GET_READY)
            prompts = [*TILTS, STEPS] if collector.markers else TILTS
            for number, prompt in enumerate(prompts, 1):
                _say(f"\a{number} of {len(prompts)}, for {STAGE:g} s. {prompt}")
                _collect(rounds, collector, STAGE)
            _say("\aDone: you can stand still.")
    return collector.observations()


def _await_inputs(rounds: Iterator[object], collector: Collector, expect_markers: bool) -> None:
    _say("Waiting for the feed and the camera.")
    for waited in _rounds(rounds, collector):
        missing = (collector.feed_fault | collector.camera_fault).in_words()
        if expect_markers and not collector.markers:
            missing.append("no markers are arriving")
        elif collector.bodies and not (collector.has_pelvis or collector.markers):
            missing.append("the feed has no pelvis pose, and no markers are arriving")
        if not missing:
            return
        no_camera = collector.camera_fault & (Reason.NO_CAMERA | Reason.CAMERA_DRIVER)
        if waited > (CAMERA_PATIENCE if no_camera else PATIENCE):
            raise InputError(f"cannot calibrate: {'; '.join(missing)}")


def _collect(rounds: Iterator[object], collector: Collector, seconds: float) -> None:
    for waited in _rounds(rounds, collector):
        if waited > seconds:
            return


def _rounds(rounds: Iterator[object], collector: Collector) -> Iterator[float]:
    started = time.monotonic()
    for _ in rounds:
        collector.drain()
        yield time.monotonic() - started
    raise InputError("the calibration was interrupted, and nothing was written")


def _say(words: str) -> None:
    print(words if sys.stderr.isatty() else words.lstrip("\a"), file=sys.stderr, flush=True)
