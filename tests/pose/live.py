"""`tripcore` with a short procedure, and a camera on a wearer who goes through it over and over.

python -m tests.pose.live START STAGE_SECONDS ARGUMENTS...
"""

import sys
import time
from dataclasses import replace

import numpy as np

from firmware_sim.camera import CameraPath, SimulatedCamera
from firmware_sim.scene import Scene
from tests.pose.procedure import Lab, following
from tripcore import Intrinsics

LAB = Lab(2)
SMALL = Intrinsics(424, 240, 212.0, 212.0, 212.0, 120.0)


def endless_walk(rounds=40):
    once = following(stage=1.2, travel=0, turn=0)
    parts = {
        name: np.tile(rows[once.t < 2.4], (rounds, 1))
        for name, rows in vars(once).items()
        if np.ndim(rows) == 2
    }
    return replace(once, t=np.arange(len(parts["pelvis"])) / 60, **parts)


def stream(context, start):
    path, camera = CameraPath(endless_walk(), LAB.mount), SimulatedCamera(SMALL)
    while context.beat():
        now = time.monotonic()
        t = now - start - LAB.delay
        context.rings.depth.write(
            now, camera.render(Scene(), t, path.pose(t), path.wearer(t)), SMALL
        )
        time.sleep(0.02)


if __name__ == "__main__":
    from bridge.children.supervisor import Child
    from tripcore_cli.calibration import guide
    from tripcore_cli.main import main

    child = Child("camera", "tests.pose.live:stream", {"start": float(sys.argv.pop(1))}, 30)
    guide.camera_child = lambda settings: [child]
    guide.GET_READY, guide.STAGE = 0, float(sys.argv.pop(1))
    main()
