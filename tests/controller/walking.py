"""A simulated wearer and camera, fed to a controller through the public API."""

from functools import cache

import numpy as np

import tripcore
from firmware_sim.camera import CameraPath, SimulatedCamera
from firmware_sim.contact import Truth
from firmware_sim.scenarios.placing import in_path, swinging_at
from firmware_sim.scene import Box, Scene
from firmware_sim.walks import generated_walk, in_ground_frame

SMALL = tripcore.Intrinsics(424, 240, 212.5, 212.5, 212.0, 120.0)
SPEED = 0.9


@cache
def treadmill_walk(seconds=12):
    return generated_walk(seconds, speed=SPEED, seed=4)


def box_in_the_way(walk, t, height=0.2):
    """A scene with one box that a foot meets soon after `t`, and the time of that contact."""
    truth = Truth(in_ground_frame(walk))
    box = in_path(truth, *swinging_at(truth, t), Box(0, 0, 0.15, 0.3, height))
    return Scene([box]), truth.passage(box).time


class Stroll:
    """`for row in stroll.until(t)` adds depth, and leaves the tick to the caller."""

    def __init__(self, controller, walk=None, scene=None, camera=SMALL, every=4):
        self.controller = controller
        self.walk = walk or treadmill_walk()
        self.scene = scene or Scene([])
        self.intrinsics = camera
        self.every = every
        self.camera_on = True
        self.row = 0
        self._in_room, self._on_ground = (
            CameraPath(self.walk),
            CameraPath(in_ground_frame(self.walk)),
        )
        self._camera = SimulatedCamera(camera, seed=1)

    def frame(self, row):
        """The arguments of `add_depth`."""
        t, path = self.walk.t[row], self._on_ground
        depth = self._camera.render(self.scene, t, path.pose(t), path.wearer(t))
        return t, np.array(depth), self.intrinsics, self._in_room.pose(t)

    def sample(self, row):
        return self.walk.t[row], self.walk.left_ankle[row], self.walk.right_ankle[row]

    def until(self, t):
        while self.row < len(self.walk.t) and self.walk.t[self.row] < t:
            if self.camera_on and self.row % self.every == 0:
                self.controller.add_depth(*self.frame(self.row))
            self.row += 1
            yield self.row - 1

    def walk_until(self, t):
        return [self.controller.tick(*self.sample(row)) for row in self.until(t)]
