"""Groups the columns of one frame into obstacles.

One frame has no others to outvote its noise, so a group of columns is judged as a whole: by its
size and height together, and by whether it looks like a reflection.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tripcore.terrain.ahead import GroundAhead
from tripcore.terrain.groups import OVERHEAD, Group, Indices, Obstacle, Singles, split
from tripcore.terrain.intrinsics import Intrinsics
from tripcore.terrain.terrain_map import CELL, TerrainMap
from tripcore.walk import Floats

POINTS_PER_RADIAN = 220
LEAST_POINTS = 6
LEAST_HEIGHT = 0.007  # m
SIGMAS = {1: 4.5, -1: 6.5}  # that a column must stand out by, upwards and downwards
SURE_SIGMAS, LEAST_EVIDENCE = 7, 45  # each column counts by its excess over SIGMAS, up to so much
MIRROR_DEPTH = 1.0  # m; further under the floor than this is a lamp's image
GLARE_ANGLE, GLARE_HEIGHT = 0.1, 0.08  # radians around it; m that its glare can raise the floor
FLOATING_HEIGHT, FLOATING_ANGLE = 0.06, 0.12  # m, radians: a speck with nothing under it
GENTLE_HEIGHT, ABRUPT_SHARE = 0.06, 0.65  # m; a lower group must have an edge, or it is a wave
NEIGHBOUR_SHARE = 0.05  # of the distance: neighbouring points further apart are not one surface


def points_of(depth: NDArray[np.uint16], camera: Intrinsics, pose: Floats, step: int) -> Singles:
    """Every `step`th pixel in the pose's parent frame, (3, rows, columns); NaN for no data."""
    right = (np.arange(0, camera.width, step) - camera.cx) / camera.fx
    down = (np.arange(0, camera.height, step)[:, None] - camera.cy) / camera.fy
    metres = depth[::step, ::step] * np.float32(camera.depth_scale)
    metres[metres == 0] = np.nan
    points = np.empty((3, *metres.shape), np.float32)
    for axis, (a, b, c, origin) in zip(points, pose[:3].tolist(), strict=True):
        np.add((a * right).astype(np.float32), (b * down + c).astype(np.float32), out=axis)
        axis *= metres
        axis += origin
    return points


def find_obstacles(
    terrain: TerrainMap, depth: NDArray[np.uint16], camera: Intrinsics, ground: GroundAhead
) -> tuple[list[Obstacle], NDArray[np.int32]]:
    """Of the one frame in `terrain`, nearest first; and each pixel's obstacle, from 1."""
    step = max(1, round(camera.fx / POINTS_PER_RADIAN))
    points = points_of(depth, camera, terrain.camera_to_floor, step)
    found = [
        (piece.obstacle(), piece.pixels)
        for sign in SIGMAS
        for group in _groups(terrain, points, sign)
        if group.points[2].min() < OVERHEAD
        and not _is_reflection(group, points[2], camera.fx / step)
        for piece in (split(group, ground) if sign > 0 else [group])
    ]
    found.sort(key=lambda pair: math.hypot(pair[0].x, pair[0].y))
    labels = np.zeros(points.shape[1:], np.int32)
    for number, (_, pixels) in enumerate(found, 1):
        labels[tuple(pixels)] = number
    labels = labels.repeat(step, 0).repeat(step, 1)[: camera.height, : camera.width]
    return [obstacle for obstacle, _ in found], labels


def _groups(terrain: TerrainMap, points: Singles, sign: int) -> Iterator[Group]:
    """What stands out upwards (1) or downwards (-1)."""
    from scipy import ndimage

    (top, spread), floor = terrain.evidence, terrain.floor_heights
    top, threshold = sign * top, np.maximum(SIGMAS[sign] * spread, LEAST_HEIGHT)
    patches, count = ndimage.label(top > threshold, np.ones((3, 3)))
    if not count:
        return
    height = terrain.camera_to_floor[2, 3]
    pixels = np.array(np.nonzero(sign * points[2] > np.min(sign * floor) + LEAST_HEIGHT))
    near = points[:, pixels[0], pixels[1]]
    # A drop's points belong to the columns where their rays pass the floor.
    places = near[:2] if sign > 0 else near[:2] * height / (height - near[2])
    cells = places / CELL - np.array(terrain.first)[:, None]
    i, j = np.clip(cells, 0, len(top) - 1).astype(np.intp)
    near[2] -= floor[i, j]
    # The map holds only some of the points, so others fall just beside its columns.
    owners = np.where(patches, patches, ndimage.maximum_filter(patches, 3))[i, j]
    owners *= sign * near[2] > threshold[i, j]

    image = np.zeros(points.shape[1:], np.intp)
    image[tuple(pixels)] = owners
    joined = _join_in_image(image, points, count)
    numbers, owners = joined[patches], joined[owners]
    sure = _beyond_noise(numbers, top, (top / threshold - 1) * SIGMAS[sign])
    for number in np.flatnonzero(np.bincount(owners)[1:] >= LEAST_POINTS) + 1:
        if sure[number]:
            yield Group(pixels, near).part(owners == number)


def _join_in_image(image: Indices, points: Singles, count: int) -> Indices:
    """New numbers for patches of columns. A far top has gaps on the map, but none in the image."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    row, column = np.nonzero((image[1:] != image[:-1]) & (image[1:] * image[:-1] > 0))
    above, below = points[:, row, column], points[:, row + 1, column]
    close = np.linalg.norm(above - below, axis=0) < NEIGHBOUR_SHARE * np.hypot(*above[:2])
    pairs = image[row, column][close], image[row + 1, column][close]
    links = coo_array((np.ones(len(pairs[0])), pairs), shape=(count + 1, count + 1))
    return np.asarray(connected_components(links, directed=False)[1], np.intp)


def _beyond_noise(numbers: Indices, top: Singles, excess: Singles) -> NDArray[np.bool_]:
    """For each group of columns, whether noise or a wave in the floor cannot have made it."""
    from scipy import ndimage

    cells = numbers > 0
    own, count = numbers[cells], numbers.max() + 1
    evidence = np.bincount(own, excess[cells].clip(0, SURE_SIGMAS), count)
    # Something high and thin has few columns, each of them beyond doubt.
    evidence[numbers[excess > 3 * SURE_SIGMAS]] = LEAST_EVIDENCE
    peak, step = np.zeros((2, count), np.float32)
    np.maximum.at(peak, own, top[cells])
    np.maximum.at(step, own, (top - ndimage.minimum_filter(np.where(top, top, np.inf), 5))[cells])
    abrupt = (peak > GENTLE_HEIGHT) | (step > ABRUPT_SHARE * peak)
    return np.asarray((evidence >= LEAST_EVIDENCE) & abrupt)


def _is_reflection(group: Group, heights: Singles, pixels_per_radian: float) -> bool:
    z = group.points[2]
    low, high = group.pixels.min(axis=1), group.pixels.max(axis=1)
    if z.min() > FLOATING_HEIGHT and max(high - low) < FLOATING_ANGLE * pixels_per_radian:
        return True
    reach = round(GLARE_ANGLE * pixels_per_radian)
    (top, left), (bottom, right) = np.maximum(low - reach, 0), high + reach
    mirrored = np.count_nonzero(heights[top:bottom, left:right] < -MIRROR_DEPTH)
    small = max(high - low) < 3 * reach  # unlike stairs that lead down out of sight
    return bool(mirrored >= LEAST_POINTS and small and np.median(z) < GLARE_HEIGHT)
