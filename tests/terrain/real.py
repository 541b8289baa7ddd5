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


def label_errors(frame, scene):
    """Metres from each labelled obstacle of 5 cm or more, within 2 m, to the nearest one found."""
    places = np.reshape([(found.x, found.y) for found in scene.obstacles], (-1, 2))
    return [
        np.hypot(*(places - (label["x_m"], label["y_m"])).T).min(initial=np.inf)
        for label in frame.obstacles
        if label["top_m"] >= 0.05 and np.hypot(label["x_m"], label["y_m"]) <= 2.05
    ]


def on_the_floor(frame, scene):
    """Obstacles within 2 m that stand on the floor mask, or half of whose pixels lie on it."""
    camera, false = frame.camera, []
    for number, found in enumerate(scene.obstacles, 1):
        x, y, z, _ = np.linalg.solve(frame.pose, (found.x, found.y, 0, 1))
        u, v = round(x / z * camera.fx + camera.cx), round(y / z * camera.fy + camera.cy)
        stands = 0 <= u < camera.width and 0 <= v < camera.height and frame.floor[v, u]
        lies = frame.floor[scene.labels == number].mean() > 0.5
        if (stands or lies) and np.hypot(found.x, found.y) <= 2:
            false.append(found)
    return false
