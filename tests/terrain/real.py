"""The real frames of floors, with their mostly model-made labels."""

import json
from dataclasses import dataclass, fields
from functools import cache

import numpy as np
from PIL import Image

from tripcore import Intrinsics

GOOD_GMRP_COLUMNS = slice(250, 1000)


@dataclass(frozen=True)
class Labelled:
    depth: np.ndarray
    camera: Intrinsics
    pose: np.ndarray
    floor: np.ndarray  # a mask of pixels
    obstacles: list


@cache
def labelled_frames(data):
    frames = {}
    for path in sorted(data.glob("depth/*/set.json")):
        shared = json.loads(path.read_text())
        for frame in shared["frames"]:
            if frame["camera_to_floor"]:
                values = shared | frame
                floor = np.array(Image.open(path.with_name(frame["floor_mask"]))) > 0
                if "gmrp" in path.parent.name:
                    floor[:, : GOOD_GMRP_COLUMNS.start] = floor[:, GOOD_GMRP_COLUMNS.stop :] = False
                frames[f"{path.parent.name}/{frame['file'].removesuffix('.png')}"] = Labelled(
                    np.array(Image.open(path.with_name(frame["file"])), np.uint16),
                    Intrinsics(*(values[field.name] for field in fields(Intrinsics))),
                    np.array(frame["camera_to_floor"]),
                    floor,
                    frame["obstacles_model_labelled"],
                )
    return frames
