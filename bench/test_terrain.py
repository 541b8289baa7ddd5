"""A depth frame into the map, beside pyrealsense2's point cloud and NumPy merely voxelising it."""

import itertools

import numpy as np
import pytest

from firmware_sim.camera import D435, CameraPath, SimulatedCamera
from firmware_sim.scene import Box, Scene
from firmware_sim.walks import generated_walk
from tests.terrain.real import labelled_frames
from tripcore.terrain.terrain_map import RAISED_STATE, TerrainMap
from tripcore.terrain.voxels import VoxelBlock

rs = pytest.importorskip("pyrealsense2")
PEER = "pyrealsense2 + NumPy"
SIDE, LAYERS, PER_METRE = 128, 32, 50
CLUTTER = Scene(
    [Box(1.2 + 0.5 * k, 0.4 * (k % 3 - 1), 0.2, 0.3, 0.03 + 0.04 * k) for k in range(6)]
)


class PointCloudVoxels:
    """The peer, in float32 and with no needless copy. Its frame is ready before the timing."""

    def __init__(self, depth, camera, pose, corner):
        self.device = rs.software_device()
        self.sensor = self.device.add_sensor("depth")
        lens, stream = rs.intrinsics(), rs.video_stream()
        lens.width = stream.width = camera.width
        lens.height = stream.height = camera.height
        lens.fx, lens.fy, lens.ppx, lens.ppy = camera.fx, camera.fy, camera.cx, camera.cy
        stream.type, stream.fmt, stream.fps, stream.bpp = rs.stream.depth, rs.format.z16, 30, 2
        stream.intrinsics = lens
        profile = self.sensor.add_video_stream(stream, True)
        self.sensor.add_read_only_option(rs.option.depth_units, camera.depth_scale)
        queue = rs.frame_queue(1)
        self.sensor.open(profile)
        self.sensor.start(queue)
        frame = rs.software_video_frame()
        frame.pixels, frame.stride, frame.bpp = depth, 2 * camera.width, 2
        frame.depth_units, frame.profile = camera.depth_scale, profile.as_video_stream_profile()
        self.sensor.on_video_frame(frame)
        self.frame, self.cloud = queue.wait_for_frame(5000).as_depth_frame(), rs.pointcloud()
        self.rotation = np.float32(pose[:3, :3] * PER_METRE)
        self.shift = np.float32((pose[:3, 3] - corner) * PER_METRE)[:, None]
        self.moved = np.empty((3, depth.size), np.float32)
        self.cells = np.empty((3, depth.size), np.int32)

    def __call__(self):
        points = np.asarray(self.cloud.calculate(self.frame).get_vertices(2))
        np.matmul(self.rotation, points.T, out=self.moved)
        self.moved += self.shift
        x, y, z = np.floor(self.moved, out=self.cells, casting="unsafe")
        np.maximum(z, 0, out=z)
        inside = (x.view(np.uint32) < SIDE) & (y.view(np.uint32) < SIDE) & (z < LAYERS)
        inside &= points[:, 2] > 0
        x *= SIDE
        x += y
        x *= LAYERS
        x += z
        voxels = np.zeros(SIDE * SIDE * LAYERS, bool)
        voxels[x[inside]] = True
        return voxels.reshape(SIDE, SIDE, LAYERS)


def corner_for(pose):
    return np.array([pose[0, 3], pose[1, 3] - 1.28, 0])


@pytest.fixture(scope="module")
def stride():
    """Frames, poses and ankles of a second's walk towards boxes, with the legs in view."""
    walk = generated_walk(3, speed=1.2, treadmill=False)
    camera, path = SimulatedCamera(D435), CameraPath(walk)
    return [
        (
            camera.render(CLUTTER, t, path.pose(t), path.wearer(t)),
            path.pose(t),
            path.wearer(t).ankles,
        )
        for t in walk.t[:60:6]
    ]


def test_every_pixel_to_voxels(beside, stride):
    depth, pose, _ = stride[0]
    block, corner = VoxelBlock(), corner_for(pose)
    peer = PointCloudVoxels(depth, D435, pose, corner)
    words = block.voxelise(depth, D435, pose, corner)
    ours = (words[..., None] >> np.arange(LAYERS, dtype=np.uint32) & 1).astype(bool)
    assert (ours != peer()).sum() < 0.001 * ours.sum()  # points on a voxel's very face
    beside(
        lambda: block.voxelise(depth, D435, pose, corner), peer, peer_name=PEER, target=10, gate=6.5
    )


def merging(camera, frames):
    """Five frames or more by turns: fewer would be a frozen camera, and cost less."""
    terrain, turns = TerrainMap(), itertools.cycle(frames)

    def merge():
        depth, pose, ankles = next(turns)
        assert terrain.add(depth, camera, pose, ankles) == 0

    merge()
    assert (terrain.state == RAISED_STATE).any()
    return merge


def test_whole_simulated_frame(beside, stride):
    depth, pose, _ = stride[0]
    peer = PointCloudVoxels(depth, D435, pose, corner_for(pose))
    beside(merging(D435, stride), peer, peer_name=PEER, target=10, gate=6.5)


def test_whole_real_frame(beside, data):
    frame = labelled_frames(data)["opf_d4xx/basement"]
    ankles = [[0.1, 0.1, 0.08], [-0.2, -0.1, 0.08]]
    frames = []
    for number in range(6):
        pose, depth = frame.pose.copy(), frame.depth[:, :: 1 - 2 * (number % 2)]
        pose[0, 3] += 0.05 * (number % 2)
        frames.append((np.roll(depth, number, axis=1), pose, ankles))
    peer = PointCloudVoxels(frame.depth, frame.camera, frame.pose, corner_for(frame.pose))
    beside(merging(frame.camera, frames), peer, peer_name=PEER, target=10, gate=4.7)
