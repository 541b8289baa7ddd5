"""The points of one obstacle, and how things that touch in a depth image are told apart."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tripcore.codes import Ground
from tripcore.terrain.ahead import GroundAhead
from tripcore.terrain.terrain_map import CELL

Indices = NDArray[np.intp]
Singles = NDArray[np.float32]

LEAST_PIECE = 100  # points
OVERHEAD = 0.5  # m; no foot meets what starts higher
WALL = 0.3  # m of upright surface within one column
PIECE_DEPTH, PIECE_WIDTH, PIECE_HEIGHT, NOSE = 0.46, 0.6, 0.5, 0.2  # m
BEARING_GAP = 0.015  # radians


@dataclass(frozen=True)
class Obstacle:
    """Metres, from the point of the floor under the camera."""

    x: float  # ahead: the median of its visible points
    y: float  # to the left
    height: float  # their 99th percentile; negative for a drop
    length: float  # of its footprint along x
    width: float


@dataclass(frozen=True)
class Group:
    pixels: Indices  # (2, N): rows and columns of the thinned image
    points: Singles  # (3, N), with z above the local floor

    def part(self, chosen: NDArray[np.bool_]) -> "Group":
        return Group(self.pixels[:, chosen], self.points[:, chosen])

    def obstacle(self) -> Obstacle:
        x, y, z = self.points
        height = math.copysign(np.percentile(np.abs(z), 99), z[0])
        spans = np.ptp(np.percentile(self.points[:2], (1, 99), axis=1), axis=0)
        low = (
            z < max(z.min(), 0) + OVERHEAD
        )  # what leans overhead does not say where a thing stands
        return Obstacle(float(np.median(x[low])), float(np.median(y[low])), height, *spans.tolist())


def split(group: Group, ground: GroundAhead) -> Iterator[Group]:
    x, y, _ = group.points
    if ground.kind == Ground.STAIRS_UP and (np.hypot(x - ground.distance, y) < NOSE / 2).any():
        cells, top = _column_tops(group)
        treads = np.rint(top[cells] / ground.rise)
        pieces = (group.part(treads == tread) for tread in np.unique(treads[treads > 0]))
        yield from (piece for piece in pieces if piece.points.shape[1] >= LEAST_PIECE)
        return
    for part in _off_walls(group):
        yield from _pieces(part)


def _column_tops(group: Group) -> tuple[tuple[Indices, Indices], Singles]:
    """Each point's column, and the columns' highest points."""
    cells = np.floor(group.points[:2] / CELL).astype(np.intp)
    i, j = cells - cells.min(axis=1, keepdims=True)
    top = np.zeros((i.max() + 1, j.max() + 1), np.float32)
    np.maximum.at(top, (i, j), group.points[2])
    return (i, j), top


def _off_walls(group: Group) -> Iterator[Group]:
    """Low things that stand against a wall, then the wall with the rest."""
    from scipy import ndimage

    z, ((i, j), top) = group.points[2], _column_tops(group)
    bottom = top.copy()
    np.minimum.at(bottom, (i, j), z)
    upright, rest = top - bottom > WALL, np.ones(len(z), bool)
    if upright.any():
        low = (
            (top > 0) & (top < 0.7 * np.median(top[upright])) & ~ndimage.maximum_filter(upright, 3)
        )
        owners = (ndimage.label(ndimage.maximum_filter(low, 3))[0] * low)[i, j]
        for number in np.flatnonzero(np.bincount(owners)[1:] >= LEAST_PIECE) + 1:
            own = owners == number
            # It must have a top, unlike the end of a wall that runs out of the image.
            if np.mean(bottom[i[own], j[own]] > 0.7 * top[i[own], j[own]]) > 0.1:
                rest &= ~own
                yield group.part(own)
    yield group.part(rest)


def _pieces(group: Group) -> Iterator[Group]:
    """Clutter merges into one mass in a depth image. A mass whose nearest part is lower than the
    rest is given piece by piece, so that a low thing in front is not reported at the wall behind.
    """
    x, y, z = group.points
    distance, bearing = np.hypot(x, y), np.arctan2(y, x)
    nose = distance < distance.min() + NOSE
    if z[nose].max() > 0.7 * min(np.percentile(z, 99), PIECE_HEIGHT):
        yield group
        return
    free, behind = z < PIECE_HEIGHT, z >= PIECE_HEIGHT
    while free.any():
        tip = np.argmin(np.where(free, distance, np.inf))
        aside = bearing - bearing[tip]
        own = free & (distance < distance[tip] + PIECE_DEPTH)
        own &= np.abs(aside) * distance < PIECE_WIDTH
        spread = np.sort(aside[own])
        runs = np.split(spread, np.flatnonzero(np.diff(spread) > BEARING_GAP) + 1)
        run = next(run for run in runs if run[-1] >= 0)
        covered = free & (aside >= run[0]) & (aside <= run[-1])
        behind |= covered
        # It is as wide as its front: further back, its flanks run into its neighbours.
        front = aside[own & covered & (distance < distance[tip] + NOSE)]
        own &= (aside >= front.min()) & (aside <= front.max())
        if np.count_nonzero(own) >= LEAST_PIECE:
            yield group.part(own)
            behind &= ~own
        free &= ~covered
    if behind.any():
        yield group.part(behind)
