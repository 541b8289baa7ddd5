"""One depth frame and its intrinsics, from a 16-bit PNG or a RealSense recording."""

import json
import warnings
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bridge.camera.recordings import SUFFIXES, read_frames
from tripcore import InputError, Intrinsics
from tripcore.terrain.intrinsics import MAX_HEIGHT, MAX_WIDTH

Frame = tuple[NDArray[np.uint16], Intrinsics]
SET_FILE = "set.json"
MAX_SET_BYTES = 2**24


def read_depth(path: Path, number: int, given: dict[str, float]) -> Frame:
    """`given` intrinsics take the place of those that come with the file."""
    if path.suffix.lower() in SUFFIXES:
        depth, camera = _recorded_frame(path, number)
        return depth, replace(camera, **given)  # type: ignore[arg-type]
    if number:
        raise InputError(f"{path} is one image: --frame is for a recording")
    depth = _png(path)
    height, width = depth.shape
    size = {"width": width, "height": height}
    values: dict[str, Any] = {"cx": (width - 1) / 2, "cy": (height - 1) / 2}
    values |= size | _from_set(path) | given
    if "fx" not in values:
        raise InputError(f"{path} has no intrinsics: give --fx, or put a {SET_FILE} beside it")
    camera = Intrinsics(**{"fy": values["fx"]} | values)
    return camera.checked(depth), camera


def _recorded_frame(path: Path, number: int) -> Frame:
    count = 0
    with closing(read_frames(path)) as frames:  # type: ignore[type-var]
        for count, (depth, camera, _) in enumerate(frames, 1):
            if count > number:
                return depth, camera
    raise InputError(f"{path} has no frame {number}: its last is {count - 1}")


def _png(path: Path) -> NDArray[np.uint16]:
    with path.open("rb") as file, warnings.catch_warnings(action="error"):
        try:
            image = Image.open(file, formats=["PNG"])
            if image.mode not in ("I;16", "I"):
                kind = "an 8-bit" if image.mode in ("1", "L", "LA") else "a colour"
                raise InputError(f"{path} is {kind} image: depth must be 16-bit, in one channel")
            if image.width > MAX_WIDTH or image.height > MAX_HEIGHT:
                raise InputError(f"{path} is larger than {MAX_WIDTH} x {MAX_HEIGHT} pixels")
            return np.array(image, np.uint16)
        except (OSError, SyntaxError, Warning, Image.DecompressionBombError) as error:
            raise InputError(f"{path} is not a readable PNG, .bag or .db3 file") from error


def _from_set(path: Path) -> dict[str, Any]:
    """The set's intrinsics, or those of this file's own entry in its `frames`."""
    source = path.with_name(SET_FILE)
    if not source.exists():
        return {}
    if source.stat().st_size > MAX_SET_BYTES:
        raise InputError(f"{source} is larger than {MAX_SET_BYTES >> 20} MiB")
    try:
        values = json.loads(source.read_bytes())
        for frame in values.get("frames", []):
            if frame.get("file") == path.name:
                values = values | frame
    except (ValueError, AttributeError, TypeError, RecursionError) as error:
        raise InputError(f"{source} is not a JSON object of intrinsics: {error}") from error
    return {field.name: values[field.name] for field in fields(Intrinsics) if field.name in values}
