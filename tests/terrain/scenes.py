"""A camera 1 m up and 40 degrees down, carried through a scene, and ways to read the map."""

import numpy as np
from scipy.spatial.transform import Rotation

from firmware_sim.camera import D435, SimulatedCamera
from firmware_sim.rooms import Ramp
from firmware_sim.scene import Scene
from tripcore import Intrinsics
from tripcore.terrain.terrain_map import CELL, RAISED_STATE, TerrainMap

SMALL = Intrinsics(424, 240, 212.5, 212.5, 212.0, 120.0)
LEVEL = np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])  # looking along x


def pose_at(x=0.0, y=0.0, z=1.0, yaw=0.0, tilt=40.0, roll=0.0):
    pose = np.eye(4)
    turn = Rotation.from_euler("ZYX", (yaw, tilt, roll), degrees=True)
    pose[:3, :3], pose[:3, 3] = turn.as_matrix() @ LEVEL, (x, y, z)
    return pose


def endless_ramp(x, slope):
    return Ramp(x=x, slope=slope, length=30, width=40).boxes()


def render(*boxes, pose=None, camera=D435, wearer=None):
    pose = pose_at() if pose is None else pose
    return SimulatedCamera(camera, noisy=False).render(Scene(boxes), 0, pose, wearer)


def mapped(*boxes, pose=None, camera=D435, kind=TerrainMap):
    """The map after one exact frame."""
    pose, terrain = pose_at() if pose is None else pose, kind()
    assert terrain.add(render(*boxes, pose=pose, camera=camera), camera, pose) == 0
    return terrain


def carry(scene, distance, *, noisy=True, camera=D435, ground=lambda x: 0.0, seed=0):
    """Walk along x at 3 cm a frame, over ground of the given height; yield x and the map."""
    terrain, sensor = TerrainMap(), SimulatedCamera(camera, seed, noisy)
    for x in np.arange(0, distance, 0.03):
        sway = np.sin(5 * x)
        pose = pose_at(x, 0.02 * sway, 1 + ground(x), yaw=3 * sway, tilt=40 + 2 * np.sin(9 * x))
        ankles = [(x + ahead, -ahead, ground(x + ahead) + 0.08) for ahead in (-0.1, 0.1)]
        assert terrain.add(sensor.render(scene, x, pose), camera, pose, ankles) == 0
        yield x, terrain


def carried(*arguments, **options):
    return list(carry(*arguments, **options))[-1][1]


def patch(terrain, name, x0, x1, y0, y1):
    """The named array over a rectangle of ground."""
    (i0, j0), (i1, j1) = np.rint(np.array([[x0, y0], [x1, y1]]) / CELL - terrain.first).astype(int)
    assert 0 <= i0 < i1 <= 256 and 0 <= j0 < j1 <= 256
    return getattr(terrain, name)[i0:i1, j0:j1]


def hazards(terrain):
    """The middles of the raised and sunken columns, (N, 2)."""
    return (np.argwhere(terrain.state >= RAISED_STATE) + terrain.first + 0.5) * CELL
