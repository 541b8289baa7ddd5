"""What the map finds, and what it makes up, on real gait in simulated scenes.

    python -m bench.studies.terrain [--seed N] [--obstacles N] [--steps N] [--small] [--true-pose]

Frames and feet go through tripcore.Controller. The truth comes from the scene alone.
"""

import argparse
import itertools
from collections import defaultdict

import numpy as np
from scipy import ndimage

import tripcore
from bridge.labfiles import read_walk
from firmware_sim.camera import D435, CameraPath, PoseError, SimulatedCamera
from firmware_sim.scene import Box, Scene
from firmware_sim.strides import strides
from firmware_sim.walks import in_ground_frame, with_full_body
from tests.data_folder import DATA
from tripcore.terrain.terrain_map import CELL, RAISED_STATE, SUNKEN_STATE, UNSEEN_STATE

WALKS = ("moore_15_pre", "vanderzee", "wbds", "gaitalytics")
SMALL = tripcore.Intrinsics(424, 240, 212.5, 212.5, 212.0, 120.0)
JUDGED_AT, SPACING, MARGIN = 0.8, 2.4, 0.08  # m
CORRIDOR_HALF_WIDTH, CORRIDOR_LENGTH, NEXT_STEPS = 0.4, 2.0, 1.5  # m
KINDS = {  # ranges of length, width and height
    "3 to 30 cm high": ((0.08, 0.4), (0.1, 0.6), (0.03, 0.3)),
    "3 cm high": ((0.08, 0.4), (0.1, 0.6), (0.03, 0.03)),
    "2 cm high": ((0.08, 0.4), (0.1, 0.6), (0.02, 0.02)),
    "2 cm cable": ((0.02, 0.02), (1.0, 1.0), (0.02, 0.02)),
    "13 mm threshold": ((0.1, 0.1), (0.9, 0.9), (0.013, 0.013)),
    "drop of 5 to 30 cm": ((0.3, 0.6), (0.3, 0.8), (-0.05, -0.3)),
    "drop of 5 cm": ((0.2, 0.6), (0.3, 0.8), (-0.05, -0.05)),
}


def real_walks():
    folder = DATA / "walks"
    paths = [path for name in WALKS for path in sorted(folder.glob(f"{name}*.npz"))]
    if not paths:
        raise SystemExit(f"no walks in {folder}: set TRIPCORE_DATA")
    return [in_ground_frame(with_full_body(read_walk(path))) for path in paths]


def toe_reach(walk):
    return np.maximum.accumulate(np.fmax(walk.left_toe[:, 0], walk.right_toe[:, 0]))


def frames(walk, scene, seed, options):
    """Walk through the scene, and yield the sample's index and the map after each frame."""
    intrinsics, every = (SMALL, 4) if options.small else (D435, 2)
    camera, path = SimulatedCamera(intrinsics, seed), CameraPath(walk)
    error = PoseError(seed, 0, 0, 0) if options.true_pose else PoseError(seed)
    feed = error.reported(walk)
    controller = tripcore.Controller(belt_speed=0)
    for i, t in enumerate(walk.t):
        controller.tick(
            t, feed.left_ankle[i], feed.right_ankle[i],
            pelvis=feed.pelvis[i], pelvis_rotation=feed.pelvis_rotation[i],
        )  # fmt: skip
        if i % every == 0:
            shown = t - error.delay(t)
            depth = camera.render(scene, shown, path.pose(shown), path.wearer(shown))
            controller.add_depth(t, depth, intrinsics)
            yield i, controller.terrain


def places(terrain, cells):
    return (np.argwhere(cells) + terrain.first + 0.5) * CELL


def judge(terrain, box):
    """Errors of position and height, or None if no column of the right kind lies on the box."""
    cells = terrain.state == (RAISED_STATE if box.height > 0 else SUNKEN_STATE)
    offsets = places(terrain, cells) - (box.x, box.y)
    cos, sin = np.cos(box.yaw), np.sin(box.yaw)
    beyond = np.abs(offsets @ [[cos, -sin], [sin, cos]]) - (box.length / 2, box.width / 2)
    near = (beyond < MARGIN).all(axis=1)
    if near.sum() < 3:
        return None
    height = 0.001 * np.percentile(np.abs(terrain.top_mm[cells][near]), 90)
    return np.hypot(*np.median(offsets[near], axis=0)), height - abs(box.height)


def meet_obstacles(walk, kinds, seed, options):
    """Each box is judged as the toes come within JUDGED_AT of it, and then taken away."""
    random, reach = np.random.default_rng(seed), toe_reach(walk)
    due, boxes = [], []
    for x in np.arange(reach[0] + 3 + random.random(), reach[-1], SPACING):
        kind = next(kinds)
        length, width, height = (low + random.random() * (high - low) for low, high in KINDS[kind])
        yaw = random.uniform(-0.3, 0.3)
        half = (length * np.cos(yaw) + width * abs(np.sin(yaw))) / 2
        i = int(np.searchsorted(reach, x - half - JUDGED_AT))
        y = walk.pelvis[i, 1] + random.uniform(-0.25, 0.25)
        boxes.append(Box(x, y, length, width, height, yaw, walk.t[i] - 8, walk.t[i] + 0.2))
        due.append((i, kind, boxes[-1]))
    for i, terrain in frames(walk, Scene(boxes), seed, options):
        if due and i + (4 if options.small else 2) > due[0][0]:
            _, kind, box = due.pop(0)
            yield kind, judge(terrain, box)


def walk_empty_floor(walk, seed, options):
    """Steps, the separate false obstacles ever in the corridor, and its share left unseen."""
    reach, false, unseen = toe_reach(walk), set(), []
    for i, terrain in frames(walk, Scene(), seed, options):
        state = terrain.state
        x, y = (np.array([reach[i], walk.pelvis[i, 1]]) / CELL - terrain.first).astype(int)
        side = round(CORRIDOR_HALF_WIDTH / CELL)
        corridor = state[x - 20 : x + round(CORRIDOR_LENGTH / CELL), y - side : y + side]
        corner = np.add(terrain.first, (x - 20, y - side))
        false.update(map(tuple, np.argwhere(corridor >= RAISED_STATE) + corner))
        if reach[i] > reach[0] + 1.5:
            unseen.append(np.mean(corridor[: 20 + round(NEXT_STEPS / CELL)] == UNSEEN_STATE))
    count = 0
    if false:
        cells = np.array(list(false)) - np.min(list(false), axis=0)
        marked = np.zeros(cells.max(axis=0) + 1, bool)
        marked[tuple(cells.T)] = True
        count = ndimage.label(ndimage.binary_dilation(marked, iterations=2))[1]
    steps = len(strides(walk.t, walk.left_ankle)) + len(strides(walk.t, walk.right_ankle))
    return steps, count, np.mean(unseen)


def study(options):
    walks, seeds = itertools.cycle(real_walks()), itertools.count(1000 * options.seed)
    kinds, results = itertools.cycle(KINDS), defaultdict(list)
    while sum(map(len, results.values())) < options.obstacles:
        for kind, errors in meet_obstacles(next(walks), kinds, next(seeds), options):
            results[kind].append(errors)
    print(f"{'simulated':20} {'found':>9} {'position, mm':>13} {'height, mm':>11} {'bias':>5}")
    for kind, outcomes in results.items():
        found = 1000 * np.reshape([errors for errors in outcomes if errors], (-1, 2))
        position, height = np.abs(found).mean(axis=0)
        share = f"{len(found)}/{len(outcomes)}"
        print(f"{kind:20} {share:>9} {position:13.1f} {height:11.1f} {found[:, 1].mean():5.1f}")
    empty = []
    while sum(steps for steps, _, _ in empty) < options.steps:
        empty.append(walk_empty_floor(next(walks), next(seeds), options))
    if empty:
        steps, false, unseen = np.transpose(empty)
        print(
            f"empty floor: {false.sum():.0f} false obstacles in {steps.sum():.0f} steps;", end=" "
        )
        print(f"{unseen.mean():.3%} of the corridor unseen")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--obstacles", type=int, default=1400)
    parser.add_argument("--steps", type=int, default=4000)
    parser.add_argument("--small", action="store_true", help="424 x 240 at 15 frames a second")
    parser.add_argument("--true-pose", action="store_true")
    study(parser.parse_args())
