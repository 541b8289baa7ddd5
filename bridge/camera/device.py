"""A live camera, in the best mode that it and its cable allow.

Each sensor is started by itself. The library's pipeline would give no depth until colour had come,
hold depth back for late colour, and report every fault as "cannot resolve".
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from bridge.camera.library import Shot, name_and_usb, new_context, realsense, shot_of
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
VIDEO_CLASS, NODES = Path("/sys/class/video4linux"), Path("/dev")


def connected() -> list[Any]:
    """The library leaves out, without a word, a camera whose nodes it may not open."""
    devices = list(new_context().query_devices())
    for name in () if devices else sorted(VIDEO_CLASS.glob("video*/name")):
        node = NODES / name.parent.name
        if "RealSense" in name.read_text() and not os.access(node, os.R_OK | os.W_OK):
            raise InputError(
                f"a RealSense is plugged in, but this user may not open {node}: "
                "install deploy/99-tripcore-realsense.rules, and join the group tripcore"
            )
    return devices


class LiveCamera:
    """Streams from the moment that it is made."""

    def __init__(self, device: Any, wanted: Mode) -> None:
        rs = realsense()
        self._device = device
        self._started: list[Any] = []
        self._depth, self._colour = rs.frame_queue(1), rs.frame_queue(1)
        sensors = list(device.query_sensors())
        offered = _offers(sensors, rs.stream.depth, rs.format.z16)
        mode = next((each for each in (wanted, *USB2_MODES) if each in offered), None)
        if mode is None:
            raise InputError(f"the camera offers neither {wanted} nor a USB 2 mode: is it a D400?")
        self._start(*offered[mode], self._depth)
        _announce(device, mode, wanted)
        others = [sensor for sensor in sensors if sensor is not offered[mode][0]]
        colours = _offers(others, rs.stream.color, rs.format.rgb8)
        if colour := colours.get(Mode(*COLOUR_SIZE, mode.rate)):
            try:
                self._start(*colour, self._colour)
            except RuntimeError as error:
                log.warning("going on without colour: %s", error)

    def next_shot(self, seconds: float) -> Shot | None:
        """With any colour that has come meanwhile. None if no depth came in that time."""
        arrived, frame = self._depth.try_wait_for_frame(round(1000 * seconds))
        return shot_of(frame.as_depth_frame(), self._colour.poll_for_frame()) if arrived else None

    def stop(self) -> None:
        for sensor in self._started:
            sensor.stop()
            sensor.close()

    def reset(self) -> None:
        """As if it were plugged in again. One that was unplugged cannot be, and needs no reset."""
        with suppress(RuntimeError):
            self._device.hardware_reset()

    def _start(self, sensor: Any, profile: Any, queue: Any) -> None:
        sensor.open(profile)
        sensor.start(queue)
        self._started.append(sensor)


def _offers(sensors: list[Any], stream: Any, pixels: Any) -> dict[Mode, tuple[Any, Any]]:
    """The sensor and profile that give each mode."""
    offers = {}
    for sensor in sensors:
        for profile in sensor.get_stream_profiles():
            if profile.stream_type() == stream and profile.format() == pixels:
                video = profile.as_video_stream_profile()
                offers[Mode(video.width(), video.height(), video.fps())] = sensor, profile
    return offers


def _announce(device: Any, mode: Mode, wanted: Mode) -> None:
    name, usb = name_and_usb(device)
    if mode == wanted:
        log.info("%s, %s", name, mode)
    elif usb.startswith("2"):
        log.warning("%s is on USB 2: using %s. For %s use a USB 3 cable", name, mode, wanted)
    else:
        log.warning("%s does not offer %s: using the USB 2 mode %s", name, wanted, mode)
