"""`run --camera sim`: a camera that follows whoever is in the feed, over an empty floor.

Each frame carries its own pose, so a feed of ankles alone can be `clear`.
"""

import math
import time
from collections import deque

import numpy as np

from bridge.children.context import Context
from firmware_sim.camera import D435, SimulatedCamera
from firmware_sim.scene import Scene
from tripcore import Intrinsics
from tripcore.controller.records import record_of
from tripcore.pose.calibration import mount
from tripcore.walk import Floats

HEIGHT = 1.0  # m, of the camera above the floor
ANKLE_HEIGHT = 0.08
MEMORY = 1.5  # s of samples from which the heading and the floor are judged
HIP_WEIGHT = 1.5  # per s; a standing wearer faces square to the line between the ankles


class Follower:
    def __init__(self) -> None:
        self._times: deque[float] = deque()
        self._ankles: deque[Floats] = deque()
        self.belt_velocity = np.zeros(2)

    def add(self, t: float, ankles: Floats) -> None:
        self._times.append(t)
        self._ankles.append(ankles)
        while self._times[0] < t - MEMORY:
            self._times.popleft()
            self._ankles.popleft()

    def pose(self) -> tuple[Floats, float]:
        """The camera over a floor at z = 0, and that floor's height in the feed's frame."""
        body = np.eye(4)
        body[2, 3] = HEIGHT
        if not self._times:
            return body @ mount(), 0.0
        ankles = np.array(self._ankles)
        middles = ankles[:, :, :2].mean(axis=1)
        # Medians, so that one wild sample does not carry the camera and the map away.
        first, last = np.median(middles[:5], axis=0), np.median(middles[-5:], axis=0)
        velocity = (last - first) / MEMORY - self.belt_velocity
        leftward = np.mean(ankles[:, 0, :2] - ankles[:, 1, :2], axis=0)
        x, y = velocity + HIP_WEIGHT * np.array([leftward[1], -leftward[0]])
        cos, sin = math.cos(heading := math.atan2(y, x)), math.sin(heading)
        body[:2] = [[cos, -sin, 0, last[0]], [sin, cos, 0, last[1]]]
        return body @ mount(), float(np.median(ankles[:, :, 2].min(axis=1))) - ANKLE_HEIGHT


def stream(context: Context) -> None:
    wanted = context.settings.camera
    focal = D435.fx * wanted.width / D435.width
    lens = Intrinsics(
        wanted.width, wanted.height, focal, focal, wanted.width / 2, wanted.height / 2
    )
    sensor, follower = SimulatedCamera(lens), Follower()
    journal = context.rings.journal.reader()
    while context.beat():
        for _, raw in journal.drain():
            kind, fields = record_of(raw)
            if kind == "body":
                follower.add(fields["now"], np.array(fields["ankle"]))
            elif kind == "verdict":
                follower.belt_velocity = np.array(fields["belt_velocity"])
        taken = time.monotonic()
        pose, floor = follower.pose()
        depth = sensor.render(Scene(), taken, pose)
        pose[2, 3] += floor
        context.rings.depth.write(taken, depth, lens, pose)
        time.sleep(-time.monotonic() % (1 / wanted.rate))
