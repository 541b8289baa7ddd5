"""`tripcore mtw`."""

import math
import re
from contextlib import ExitStack, suppress
from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from bridge.mtw.relay import PORT
from tripcore import InputError


def command(
    left: Annotated[
        Path | None, typer.Argument(help="The left sensor's MT Manager export; none when live.")
    ] = None,
    right: Annotated[Path | None, typer.Argument(help="The same for the right foot.")] = None,
    listen: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where the relay's live samples arrive.")
    ] = f"127.0.0.1:{PORT}",
    peer: Annotated[
        str | None, typer.Option(metavar="HOST", help="The relay's computer, if it is another.")
    ] = None,
    send_to: Annotated[
        str, typer.Option(metavar="HOST:PORT", help="Where `tripcore run` listens.")
    ] = "127.0.0.1:9763",
    out: Annotated[
        Path | None, typer.Option(help="Write the walk to this .npz file, and send nothing.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after so long.")] = None,
    rate: Annotated[
        float | None,
        typer.Option(min=40, max=2000, help="Hz, for exports that do not show it."),
    ] = None,
    sensor_ahead: Annotated[
        float, typer.Option(help="Metres from ankle to sensor: 0.08 on the instep, 0 beside it.")
    ] = 0.08,
) -> None:
    """Track the feet from two MTw sensors, live or recorded, and feed them to `tripcore run`."""
    import numpy as np

    from bridge.address import Address
    from bridge.listener import Listener
    from bridge.logs import log, start_logging
    from bridge.mtw.exports import read_exports
    from bridge.mtw.feed import paced, send_feet
    from bridge.mtw.live import relayed
    from bridge.mtw.samples import as_walk, tracked
    from tripcore.inertial import FootTracker
    from tripcore.stored import atomic_write

    start_logging()
    tracker, target = FootTracker(sensor_ahead), Address.parse(send_to)
    live = left is None
    if left and not left.exists() and re.fullmatch("[0-9A-Fa-f]{6,8}", str(left)):
        raise InputError("give the sensors' ids to the relay, which `tripcore mtw-relay` writes")
    if left and not right:
        raise InputError("give an export for each foot, or none to listen to the relay")
    if live and rate:
        raise InputError("--rate is that of exports: for live sensors, give it to the relay")
    if out and (out.suffix.lower() != ".npz" or out.exists()):
        raise InputError(f"--out takes the name of a new .npz file, not {out}")
    if out and live and seconds is None:
        raise InputError("to write a walk from live sensors, say how long with --seconds")
    with ExitStack() as stack:
        if left and right:
            samples = read_exports(left, right, rate)
        else:
            listener = Listener("the relay", Address.parse(listen), peer, "--peer")
            stack.callback(listener.close)
            log.info("listening for the relay on %s", listener.address)
            samples = relayed(listener)
        end = math.inf if seconds is None else seconds
        feet = tracked(takewhile(lambda sample: sample.t <= end, samples), tracker)
        if out is None:
            with suppress(KeyboardInterrupt):
                send_feet(feet if live else paced(feet), target)
            return
        walk = as_walk(feet)
    with atomic_write(out) as file:
        np.savez_compressed(
            file, t=walk.t, left_ankle=walk.left_ankle, right_ankle=walk.right_ankle, belt_speed=0.0
        )
    share = np.isfinite(walk.left_ankle[:, 0]).mean()
    print(f"wrote {out}: {walk.t[-1] - walk.t[0]:.1f} s, tracked for {share:.0%} of them")
