"""An exoskeleton's wearer and camera, fed to a controller through the public API."""

from dataclasses import replace

import numpy as np

from firmware_sim.camera import CameraPath, SimulatedCamera
from firmware_sim.scene import Box, Scene
from firmware_sim.walks.stepped import Gait, stepped_walk
from firmware_sim.xsens_computer import samples
from tests.controller.walking import SMALL
from tripcore import Controller
from tripcore.pose.calibration import Calibration, mount

EVEN = Gait(length=0.35, swing=1.0, pauses=(0.4, 0.6), unevenness=0.01, noise=0, lean=0, tilt=0.05)
TIP = 0.17  # m from the ankle to the true shoe's tip
ARRIVED = 6  # steps, after which the ground around the feet has been seen


class Wearer:
    """Along +x. `rests` are as `stepped_walk` takes them, and other keywords change the gait."""

    def __init__(self, count=ARRIVED + 1, rests=None, ankles=False, degrees_down=40, **gait):
        self.stepped = stepped_walk(replace(EVEN, **gait), count, 1, rests or {ARRIVED: 4})
        self.steps, self.walk, self.ankles = self.stepped.steps, self.stepped.walk, ankles
        on_pelvis = mount(degrees_down=degrees_down)
        self.controller = Controller(calibration=Calibration(on_pelvis))
        self.path, self.camera = CameraPath(self.walk, on_pelvis), SimulatedCamera(SMALL, 1)
        self.boxes, self.t, self.verdicts = [], -1.0, []
        self._samples = enumerate(samples(self.stepped.fed(self.walk, 1)))

    def put(self, gap, length=0.2, width=1.0, height=0.15, y=0.0, step=ARRIVED, **more):
        """A box whose near side is `gap` from the leading shoe, as that step is due."""
        leading = max(self.steps[step].start[0], self.steps[step].other[0])
        self.boxes.append(Box(leading + TIP + gap + length / 2, y, length, width, height, **more))
        return self.boxes[-1]

    def true_pose(self, t):
        return self.path.pose(t)

    def tick(self, change=lambda sample: sample):
        row, (self.t, sample) = next(self._samples)
        sample = change({name: at for name, at in sample.items() if "heel" not in name})
        if self.ankles:
            sample = {name: at for name, at in sample.items() if "ankle" in name}
        verdict = self.controller.tick(self.t, **sample)
        if row % 4 == 0:
            t, pose = self.t, self.path.pose(self.t) if self.ankles else None
            depth = self.camera.render(Scene(self.boxes), t, self.true_pose(t), self.path.wearer(t))
            self.controller.add_depth(t, depth, SMALL, pose)
        self.verdicts.append(verdict)
        return verdict

    def until(self, t, **how):
        """The verdicts from here to there."""
        return [self.tick(**how) for _ in range(round(60 * (t - max(self.t, 0))))]

    def until_trigger(self, step=ARRIVED, before=0.1):
        return self.until(self.steps[step].lifts - before)[-1]

    def side(self, step=ARRIVED):
        return ("left", "right")[self.steps[step].foot]


def levels(verdicts):
    return {verdict.level for verdict in verdicts}


def advice_of(verdict):
    return np.array([verdict.left.advice, verdict.right.advice])
