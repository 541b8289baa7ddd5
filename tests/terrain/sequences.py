"""The real sequences from a moving camera, with their model-made plans of the room."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from PIL import Image

from tripcore import Intrinsics
from tripcore.terrain.terrain_map import CELL, RAISED_STATE, TerrainMap

EMPTY, OCCUPIED = 1, 2  # in a plan
CORRIDOR_LENGTH, CORRIDOR_HALF_WIDTH = 2.0, 0.4  # m


@dataclass(frozen=True)
class Merged:
    """The map after one frame."""

    fault: int
    floor_error: float  # m
    false: np.ndarray  # (N, 2) cells of hazards on empty floor, in the corridor
    found: int  # raised columns on what the plan has as occupied


def frames_of(folder: Path, key: str = "sequence") -> Iterator[tuple[np.ndarray, Intrinsics, dict]]:
    values = json.loads((folder / "set.json").read_text())
    camera = Intrinsics(*(values[field.name] for field in fields(Intrinsics)))
    for frame in values[key]:
        yield np.array(Image.open(folder / frame["file"]), np.uint16), camera, frame


def merged(folder: Path, ankles: bool = True) -> Iterator[Merged]:
    """The ankles stand on the floor under the camera."""
    plan, terrain = np.array(Image.open(folder / "plan.png")), TerrainMap()
    first = json.loads((folder / "set.json").read_text())["plan_model_labelled"]["first_cell"]
    for depth, camera, frame in frames_of(folder):
        pose = np.array(frame["camera_to_world"])
        ahead = pose[:2, 2] / np.hypot(*pose[:2, 2])
        left = np.array([-ahead[1], ahead[0]])
        feet = [(*(pose[:2, 3] - 0.15 * ahead + side * left), 0.08) for side in (0.1, -0.1)]
        fault = terrain.add(depth, camera, pose, feet if ankles else None)
        cells = np.argwhere(terrain.state >= RAISED_STATE) + terrain.first
        labels = plan[tuple(np.clip(cells - first, 0, len(plan) - 1).T)]
        along, across = np.array([ahead, left]) @ ((cells + 0.5) * CELL - pose[:2, 3]).T
        inside = (along > 0) & (along < CORRIDOR_LENGTH) & (np.abs(across) < CORRIDOR_HALF_WIDTH)
        raised = terrain.state[tuple((cells - terrain.first).T)] == RAISED_STATE
        yield Merged(
            fault,
            terrain.camera_to_floor[2, 3] - pose[2, 3],
            cells[inside & (labels == EMPTY)],
            int(np.sum(raised & (labels == OCCUPIED))),
        )
