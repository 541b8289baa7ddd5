"""Where the camera truly is along a walk, and how wrong the body feed is about it."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from firmware_sim.camera.wearer import Wearer
from tripcore import InputError, Walk
from tripcore.pose.calibration import mount
from tripcore.walk import Floats

SHORTEST_PERIOD, LONGEST_PERIOD = 3.0, 60.0  # s, of the waves that make up an error
ERROR_WAVES = 12


class CameraPath:
    """A camera on the pelvis. The walk needs toes and a pelvis with its rotation, and poses are in
    the walk's own frame: give it in the ground frame to render a scene.
    """

    def __init__(self, walk: Walk, camera_to_pelvis: Floats | None = None) -> None:
        from scipy.spatial.transform import Rotation

        points = [walk.pelvis, walk.left_ankle, walk.right_ankle, walk.left_toe, walk.right_toe]
        known = [part for part in points if part is not None]
        if walk.pelvis_rotation is None or len(known) < len(points):
            raise InputError("the simulated camera needs a walk with toes and the pelvis's pose")
        whole = np.isfinite(np.hstack([*known, walk.pelvis_rotation])).all(axis=1)
        turns = Rotation.from_quat(walk.pelvis_rotation[whole], scalar_first=True).as_matrix()
        self._t = walk.t[whole]
        self._samples = np.hstack([turns.reshape(-1, 9), np.hstack(known)[whole]])
        self._mount = mount() if camera_to_pelvis is None else camera_to_pelvis

    def pose(self, t: float) -> Floats:
        """Camera to the walk's frame, 4 x 4. Beyond the walk's ends it stands still."""
        sample = self._at(t)
        turn = sample[:9].reshape(3, 3)
        pelvis = np.eye(4)
        pelvis[:3, :3] = 1.5 * turn - 0.5 * turn @ turn.T @ turn  # a blend is not quite a rotation
        pelvis[:3, 3] = sample[9:12]
        return pelvis @ self._mount

    def wearer(self, t: float) -> Wearer:
        forward, _, _, pelvis, *feet = self._at(t)[_BY_AXIS].reshape(-1, 3).tolist()
        return Wearer(pelvis, math.atan2(forward[1], forward[0]), feet[:2], feet[2:])

    def _at(self, t: float) -> Floats:
        i = min(max(int(self._t.searchsorted(t)), 1), len(self._t) - 1)
        share = min(max((t - self._t[i - 1]) / (self._t[i] - self._t[i - 1]), 0), 1)
        return np.asarray((1 - share) * self._samples[i - 1] + share * self._samples[i])


_BY_AXIS = np.array([0, 3, 6, 1, 4, 7, 2, 5, 8, *range(9, 24)])  # the rotation's columns first


class PoseError:
    """Slowly varying errors of the pelvis on each axis, and of the frames' stamps. One sigma."""

    def __init__(
        self, seed: int = 0, degrees: float = 1.0, metres: float = 0.01, seconds: float = 0.02
    ) -> None:
        random = np.random.default_rng([seed, 1])
        shape = (7, ERROR_WAVES)
        periods = SHORTEST_PERIOD * (LONGEST_PERIOD / SHORTEST_PERIOD) ** random.random(shape)
        self._rates = 2 * np.pi / periods
        self._phases = random.uniform(0, 2 * np.pi, shape)
        sigmas = np.array([math.radians(degrees)] * 3 + [metres] * 3 + [seconds])
        self._sizes = sigmas * math.sqrt(2 / ERROR_WAVES)

    def delay(self, t: float) -> float:
        """The frame stamped `t` shows the world as it was at `t - delay(t)`."""
        return float(self._at(t)[6])

    def reported(self, walk: Walk, encoders: bool = False) -> Walk:
        """The walk as the feed tells it: the same feet, and a wrong pelvis.

        With `encoders`, the error changes only while the pelvis moves.
        """
        from scipy.spatial.transform import Rotation

        if walk.pelvis is None or walk.pelvis_rotation is None:
            raise InputError("the walk has no pelvis pose to add errors to")
        pose = np.hstack([walk.pelvis, walk.pelvis_rotation])
        moving = np.diff(pose, axis=0, prepend=pose[:1]).any(axis=1)
        errors = self._at(np.cumsum(moving * np.gradient(walk.t)) if encoders else walk.t)
        rotation = walk.pelvis_rotation.copy()
        whole = np.isfinite(rotation).all(axis=1)
        true = Rotation.from_quat(rotation[whole], scalar_first=True)
        wrong = Rotation.from_rotvec(errors[whole, :3]) * true
        rotation[whole] = wrong.as_quat(scalar_first=True)
        return replace(walk, pelvis=walk.pelvis + errors[:, 3:6], pelvis_rotation=rotation)

    def _at(self, t: ArrayLike) -> Floats:
        angles = np.multiply.outer(t, self._rates) + self._phases
        return np.asarray(self._sizes * np.sin(angles).sum(axis=-1))
