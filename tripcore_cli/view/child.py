"""The child process that shows the running loop's rings."""

import time
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.children.context import Context
from bridge.logs import log
from bridge.rings import Rings
from tripcore.controller.records import record_of
from tripcore_cli.drawing import depth_picture
from tripcore_cli.view.page import FRAME_SECONDS, Page

OLDEST = 0.3  # s; older data is not shown
EVENTS_PER_SLOT = 200  # more than the loop drains in one wake


def _newest_verdict(rings: Rings) -> dict[str, Any] | None:
    count = rings.journal.count
    for number in reversed(range(max(count - EVENTS_PER_SLOT, 0), count)):
        if raw := rings.journal.read(number):
            kind, fields = record_of(raw)
            if kind == "verdict":
                return fields if time.monotonic() - fields["now"] < OLDEST else None
    return None


def _newest_picture(rings: Rings) -> NDArray[np.uint8] | None:
    oldest = time.monotonic() - 2 * OLDEST
    if (colour := rings.colour.newest()) and colour.taken > oldest:
        return colour.pixels[::2, ::2]
    depth = rings.depth.newest()
    if depth and depth.camera and depth.pixels is not None and depth.taken > oldest:
        return depth_picture(depth.pixels, depth.camera.depth_scale)
    return None


def show(context: Context) -> None:
    rings = context.rings
    with closing(Page(context.settings.view.listen)) as page:
        log.info("the live view is at %s", page.url)
        while context.beat():
            verdict = _newest_verdict(rings)
            page.show(
                verdict, rings.health.newest(), rings.snapshots.newest(), _newest_picture(rings)
            )
            time.sleep(FRAME_SECONDS)
