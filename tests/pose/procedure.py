"""A simulated wearer who follows the calibration's prompts, and what the sensors make of it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from firmware_sim.camera import CameraPath, PoseError
from firmware_sim.ndi import markers_at
from tripcore import Walk
from tripcore.pose.calibrating import Observations
from tripcore.pose.calibration import mount
from tripcore.pose.triad import measure_triads


def pose(rotation, position):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation.as_matrix(), position
    return matrix


def apart(first, second):
    """Degrees and metres between poses, one or many."""
    turn = Rotation.from_matrix(np.swapaxes(first[..., :3, :3], -1, -2) @ second[..., :3, :3])
    return np.degrees(turn.magnitude()), np.linalg.norm((first - second)[..., :3, 3], axis=-1)


def following(stage=12.0, bow=25.0, lean=15.0, travel=0.5, turn=45.0, period=2.0):
    """Bows, leans, then steps about, for `stage` seconds each."""
    t = np.arange(0, 3 * stage, 1 / 60)
    part, phase = t // stage, 2 * np.pi * (t % stage)
    wave = phase / stage * max(1, round(stage / period))
    moving = (part == 2) * np.minimum(1, 2 * np.sin(phase / stage / 2))
    yaw = np.radians(turn) * moving * np.sin(phase / 5)
    pitch = np.radians(bow) * (part == 0) * (1 - np.cos(wave)) / 2
    roll = np.radians(lean) * (part == 1) * np.sin(wave)
    place = travel * moving * (np.sin(phase / 7) + 1j * np.sin(phase / 4.2))
    facing, step = np.exp(1j * yaw), moving * np.sin(phase / 1.2)

    def point(offset, height):
        flat = place + facing * offset
        return np.column_stack([flat.real, flat.imag, height + 0 * t])

    left, right = 0.1j + 0.12 * step, -0.1j - 0.12 * step
    turns = Rotation.from_euler("ZYX", np.column_stack([yaw, pitch, roll]))
    return Walk(
        t,
        point(left, 0.08),
        point(right, 0.08),
        point(left + 0.15, 0.04),
        point(right + 0.15, 0.04),
        pelvis=point(0.03 - 0.2 * pitch + 0.2j * roll + 0.025j * step, 0.95 - 0.05 * pitch),
        pelvis_rotation=turns.as_quat(scalar_first=True),
    )


@dataclass
class Lab:
    """A mount, delays and an optical frame drawn at random."""

    seed: int = 0

    def __post_init__(self):
        random = self.random = np.random.default_rng(self.seed)
        askew = Rotation.from_rotvec(random.normal(0, 0.1, 3))
        self.mount = pose(askew, random.normal(0, 0.05, 3)) @ mount()
        self.feed_to_optical = pose(Rotation.random(None, random), random.normal(0, 2, 3))
        self.delay, self.marker_delay = random.uniform(-0.05, 0.12, 2)

    def markers(self, path, times):
        poses = np.array([path.pose(t + self.marker_delay - self.delay) for t in times])
        noise = self.random.normal(0, 0.0002, (len(times), 3, 3))
        return markers_at(self.feed_to_optical @ poses) + noise

    def observe(self, walk, pelvis=True, markers=False, floor_of=None):
        """`floor_of(path, t)` measures a floor; by default it is the true one plus noise."""
        path, times = CameraPath(walk, self.mount), walk.t[::2] + 0.004
        floor_of = floor_of or self._noisy_floor
        floors = np.array([floor_of(path, t - self.delay) for t in times])
        feed = PoseError(self.seed).reported(walk)
        if not pelvis:
            feed = replace(feed, pelvis=None, pelvis_rotation=None)
        if not markers:
            return Observations(times, floors, feed, np.empty(0), np.empty((0, 3, 3)))
        marker_times = np.arange(0, walk.t[-1], 0.01)
        return Observations(times, floors, feed, marker_times, self.markers(path, marker_times))

    def error_through(self, markers):
        """Degrees and metres by which this calibration misplaces the upright wearer's camera."""
        camera = pose(Rotation.identity(), [0, 0, 0.95]) @ self.mount
        (triad,), _ = measure_triads(markers_at(self.feed_to_optical @ camera)[None])
        return apart(markers.optical_to_feed @ triad @ markers.camera_to_triad, camera)

    def _noisy_floor(self, path, t):
        floor = path.pose(t)[2] + self.random.normal(0, 0.002, 4)
        return np.r_[floor[:3] / np.linalg.norm(floor[:3]), floor[3]]
