import numpy as np

from firmware_sim.camera import D435, SimulatedCamera
from firmware_sim.scene import Box, Scene
from tripcore.pose.calibration import mount


def test_render_a_floor_and_a_box(beside):
    pose, box = mount(up=1.0).astype(np.float32), Box(1.2, 0.1, 0.2, 0.4, 0.1)
    v, u = np.indices((D435.height, D435.width), np.float32)
    rays = np.stack([(u - D435.cx) / D435.fx, (v - D435.cy) / D435.fy, np.ones_like(u)])
    half = np.float32([box.length, box.width, box.height]) / 2
    centre = np.float32([box.x, box.y, box.height / 2]) - pose[:3, 3]
    camera = SimulatedCamera(noisy=False)

    def with_numpy():
        with np.errstate(divide="ignore"):
            inverse = 1 / np.tensordot(pose[:3, :3], rays, 1)
        near, far = ((centre + side * half)[:, None, None] * inverse for side in (-1, 1))
        enters, leaves = np.minimum(near, far).max(axis=0), np.maximum(near, far).min(axis=0)
        return (np.where(enters < leaves, enters, -pose[2, 3] * inverse[2]) * 1000 + 0.5).astype(
            "u2"
        )

    def ours():
        return camera.render(Scene([box]), 0, pose)

    assert np.mean(abs(ours().astype(int) - with_numpy()) > 1) < 1e-4
    beside(ours, with_numpy, peer_name="NumPy ray casting", target=10, gate=25)
