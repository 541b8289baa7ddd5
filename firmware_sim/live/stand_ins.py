"""The demo's three children. Feet and verdicts cross real sockets, and depth the real ring."""

import select
import time
from contextlib import closing

import numpy as np

from bridge.address import Address
from bridge.children.context import Context
from firmware_sim.live.stage import Heard, Posture, Stage
from firmware_sim.xsens_computer import Sample, play

_POLL = 0.02  # s


def xsens_computer(context: Context, stage: Stage, send_to: Address) -> None:
    """Plays the walk once, as the exoskeleton bends it."""
    from firmware_sim.exoskeleton import Exoskeleton

    exoskeleton, readings = Exoskeleton(stage.walk), stage.readings.reader()
    switched_off = [each for each in stage.course if not each.placement.assisted]

    def bend(t: float, recorded: Sample) -> Sample:
        for _, heard in readings.drain():
            if not any(obstacle.is_near(t) for obstacle in switched_off):
                exoskeleton.advise(t, heard.reading.advice)
        sample = exoskeleton.bend(t, recorded)
        stage.postures.write(Posture(t, time.monotonic(), sample))
        return sample

    while context.beat() and not (context.rings.depth.count and stage.readings.count):
        time.sleep(_POLL)
    if not context.restarts:
        play(stage.walk, send_to, bend=bend, go_on=context.beat)


def camera(context: Context, stage: Stage) -> None:
    """A D435 on the wearer's pelvis. It gives no pose: the controller finds that from the feed."""
    from firmware_sim.camera import D435, CameraPath, SimulatedCamera

    sensor, postures = SimulatedCamera(D435), stage.postures.reader()
    CameraPath(stage.ground_walk)  # its imports are slow, and must not delay the first frame
    context.rings.depth.write_fault(0)  # ready: the walk may start
    unseen: list[Posture] = []
    while context.beat():
        unseen += [each for _, each in postures.drain() if _is_whole(each.sample)]
        if len(unseen) >= 2:  # every second sample: 30 frames a second
            path, (t, taken, _) = CameraPath(stage.as_walked(unseen[-2:])), unseen[-1]
            depth = sensor.render(stage.scene, t, path.pose(t), path.wearer(t))
            context.rings.depth.write(taken, depth, D435)
            unseen.clear()
        time.sleep(_POLL / 4)


def _is_whole(sample: Sample) -> bool:
    return all(np.isfinite(values).all() for values in sample.values())


def firmware(context: Context, stage: Stage, listen: Address) -> None:
    """Reads verdicts under the fail-safe rules, and passes on what it may act on."""
    from firmware_sim.firmware import Firmware

    with closing(Firmware(listen, accept_simulated=True)) as board:
        while context.beat():
            select.select([board.socket], [], [], _POLL)
            posture = stage.postures.newest()
            t = posture.t if posture else -np.inf
            stage.readings.write(Heard(t, board.poll(t if posture else None)))
