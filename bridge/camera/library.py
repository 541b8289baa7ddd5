"""The way in to pyrealsense2, and the way out for its frames."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tripcore import InputError, Intrinsics


class Shot(NamedTuple):
    """Copies only: a frame, or a view of one, that is kept starves the library's pool of 16."""

    depth: NDArray[np.uint16]
    camera: Intrinsics
    number: int
    stamp: float  # s
    on_wall_clock: bool  # the stamp claims to be the moment of exposure on the host's wall clock
    colour: NDArray[np.uint8] | None


def realsense() -> Any:
    """The pyrealsense2 module."""
    try:
        import pyrealsense2
    except ImportError as error:
        if "libusb" in str(error):
            raise InputError("libusb is missing: install the package libusb-1.0-0") from error
        raise InputError(f"pyrealsense2 cannot be loaded: {error}") from error
    return pyrealsense2


def new_context() -> Any:
    """One that never searches the network for cameras."""
    return realsense().context('{"dds":{"enabled":false}}')


def name_and_usb(device: Any) -> tuple[str, str]:
    """Such as "Intel RealSense D435" and "3.2"."""
    info = realsense().camera_info
    keys = (info.name, info.usb_type_descriptor)
    name, usb = (device.get_info(key) if device.supports(key) else "unknown" for key in keys)
    return name, usb


def new_pipeline() -> Any:
    return realsense().pipeline(new_context())


def can_start(pipeline: Any, config: Any) -> bool:
    """Answers at once, where a start that fails holds the interpreter for 15 s."""
    return bool(config.can_resolve(realsense().pipeline_wrapper(pipeline)))


def next_shot(pipeline: Any, seconds: float) -> Shot | None:
    """None if no depth came in that time."""
    arrived, frames = pipeline.try_wait_for_frames(round(1000 * seconds))
    if not (arrived and (depth := frames.get_depth_frame())):
        return None
    lens = depth.profile.as_video_stream_profile().intrinsics
    colour = frames.get_color_frame()
    return Shot(
        np.array(depth.get_data()),
        Intrinsics(
            lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy, depth.get_units()
        ),
        depth.frame_number,
        depth.timestamp / 1000,
        depth.frame_timestamp_domain == realsense().timestamp_domain.global_time,
        np.array(colour.get_data()) if colour else None,
    )
