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
        if "GLIBC_" in str(error):
            raise InputError(
                "pyrealsense2's wheel needs a newer C library than this system's: "
                "use Ubuntu 24.04 or later, or build it from librealsense's source"
            ) from error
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


def shot_of(depth: Any, colour: Any) -> Shot:
    """From the library's frames. That of colour may be empty."""
    lens = depth.profile.as_video_stream_profile().intrinsics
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
