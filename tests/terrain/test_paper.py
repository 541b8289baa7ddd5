"""The published method: every pixel into voxels."""

import numpy as np
import pytest

from firmware_sim.camera import D435
from firmware_sim.scene import Box
from tests.terrain.scenes import hazards, mapped, patch, pose_at, render
from tripcore import Intrinsics
from tripcore.terrain.paper import PaperMap
from tripcore.terrain.terrain_map import FLOOR_STATE
from tripcore.terrain.voxels import VoxelBlock


def voxels_by_numpy(depth, camera, pose, corner):
    v, u = np.nonzero(depth)
    z = depth[v, u] * camera.depth_scale
    points = np.stack([(u - camera.cx) / camera.fx * z, (v - camera.cy) / camera.fy * z, z], 1)
    cells = np.floor((points @ pose[:3, :3].T + pose[:3, 3] - corner) / 0.02).astype(int)
    cells[:, 2] = cells[:, 2].clip(0)
    i, j, layer = cells[((cells >= 0) & (cells < (128, 128, 32))).all(axis=1)].T
    words = np.zeros((128, 128), np.uint32)
    np.bitwise_or.at(words, (i, j), (1 << layer).astype(np.uint32))
    return words


@pytest.mark.parametrize("width", [16, 101, 848])
def test_voxels_agree_with_numpy(width):
    random, block = np.random.default_rng(width), VoxelBlock()
    camera = Intrinsics(width, 60, width / 2, 50.0, width / 2.1, 31.0)
    for _ in range(3):
        depth = random.integers(0, 2500, (60, width), np.uint16)
        depth[::3, ::5] = 0
        pose, corner = pose_at(0.1, 0.2, 0.5, *random.uniform(0, 60, 3)), (-0.5, -1.0, 0.0)
        expected = voxels_by_numpy(depth, camera, pose, corner)
        wrong = block.voxelise(depth, camera, pose, corner) ^ expected
        assert np.bitwise_count(wrong).sum() <= 0.001 * np.bitwise_count(expected).sum()


def test_voxels_above_the_floor_are_obstacles_until_they_are_seen_empty():
    terrain = mapped(Box(1, 0, 0.2, 0.3, 0.09), kind=PaperMap)
    assert np.abs(hazards(terrain) - (1, 0)).max(axis=0) == pytest.approx((0.1, 0.15), abs=0.025)
    assert terrain.top_mm.max() == 90
    terrain.add(render(pose=pose_at(1.1)), D435, pose_at(1.1))
    assert terrain.top_mm.max() == 90
    lower = pose_at()
    lower[2, 3] -= 0.01  # the same image from another place would be a frozen camera
    terrain.add(render(pose=lower), D435, lower)
    assert (patch(terrain, "state", 0.5, 1.6, -0.5, 0.5) == FLOOR_STATE).all()
