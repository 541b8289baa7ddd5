"""Starts a live camera in the best mode that it and its cable allow."""

from typing import Any, NamedTuple

from bridge.camera.library import can_start, name_and_usb, new_pipeline, realsense
from bridge.logs import log
from tripcore import InputError


class Mode(NamedTuple):
    width: int
    height: int
    rate: int

    def __str__(self) -> str:
        return f"{self.width} x {self.height} at {self.rate} Hz"


USB2_MODES = (Mode(640, 480, 30), Mode(640, 480, 15), Mode(480, 270, 30))
COLOUR_SIZE = (424, 240)  # it is only looked at, and this fits any cable


def start_camera(wanted: Mode) -> Any:
    """A running pipeline, or None if no camera is plugged in."""
    pipeline = new_pipeline()
    if not can_start(pipeline, any_depth_camera()):
        return None
    for mode in (wanted, *USB2_MODES):
        for colour in (True, False):
            if can_start(pipeline, config := _config(mode, colour)):
                _announce(pipeline.start(config).get_device(), mode, wanted)
                return pipeline
    raise InputError(f"the camera offers neither {wanted} nor a USB 2 mode: is it a D400?")


def any_depth_camera() -> Any:
    config = realsense().config()
    config.enable_stream(realsense().stream.depth)
    return config


def _config(mode: Mode, colour: bool) -> Any:
    rs, config = realsense(), any_depth_camera()
    config.disable_all_streams()
    config.enable_stream(rs.stream.depth, mode.width, mode.height, rs.format.z16, mode.rate)
    if colour:
        config.enable_stream(rs.stream.color, *COLOUR_SIZE, rs.format.rgb8, mode.rate)
    return config


def _announce(device: Any, mode: Mode, wanted: Mode) -> None:
    name, usb = name_and_usb(device)
    if mode == wanted:
        log.info("%s, %s", name, mode)
    elif usb.startswith("2"):
        log.warning("%s is on USB 2: using %s. For %s use a USB 3 cable", name, mode, wanted)
    else:
        log.warning("%s does not offer %s: using the USB 2 mode %s", name, wanted, mode)
