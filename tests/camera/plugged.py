"""The library's software device in the place of a live camera: a D435's two sensors."""

import threading
import time
from itertools import count
from pathlib import Path

import numpy as np

from bridge.camera import child, device
from bridge.camera.library import realsense
from firmware_sim.camera.recording import _filled


class Plugged:
    """Frames come when they are asked for. Only `hardware_reset` is not the library's own."""

    def __init__(self, size=(848, 480), rate=30, on_reset=lambda: None):
        rs = realsense()
        self.device, self.hardware_reset = rs.software_device(), on_reset
        self.depth = self._sensor(0, rs.stream.depth, rs.format.z16, 2, size, rate)
        self.colour = self._sensor(1, rs.stream.color, rs.format.rgb8, 3, (424, 240), rate)
        self.depth[0].add_read_only_option(rs.option.depth_units, 0.001)

    def __getattr__(self, name):
        return getattr(self.device, name)

    def _sensor(self, uid, kind, pixels, bpp, size, rate):
        rs, (width, height) = realsense(), size
        lens = _filled(rs.intrinsics(), width=width, height=height, fx=420, fy=420, ppx=9, ppy=9)
        stream = _filled(
            rs.video_stream(), type=kind, fmt=pixels, bpp=bpp, index=0, uid=uid, width=width,
            height=height, fps=rate, intrinsics=lens,
        )  # fmt: skip
        sensor = self.device.add_sensor(str(kind))
        profile = sensor.add_video_stream(stream, True).as_video_stream_profile()
        image = (
            np.ones((height, width), np.uint16) if bpp == 2 else np.ones((height, width, 3), "B")
        )
        return sensor, profile, image

    def expose(self, stream, number):
        (sensor, profile, image), rs = stream, realsense()
        frame = _filled(
            rs.software_video_frame(), pixels=image, stride=image.strides[0], bpp=image.strides[1],
            timestamp=1000 * time.monotonic(), domain=rs.timestamp_domain.hardware_clock,
            frame_number=number, depth_units=0.001, profile=profile,
        )  # fmt: skip
        sensor.on_video_frame(frame)


def stream(context, socket, hangs=False):
    """The live child, whose camera is there while the file `socket` is.

    While the file says "wedged" the camera gives no frames, until it is reset. If the child
    `hangs`, its first life blocks in the library after one frame.
    """
    socket = Path(socket)
    camera = Plugged(on_reset=lambda: socket.exists() and socket.write_text(""))
    wedged = socket.exists() and socket.read_text() == "wedged"
    next_shot, numbers = device.LiveCamera.next_shot, count()

    def exposed(self, seconds):
        if hangs and not context.restarts and context.status.working:
            threading.Event().wait()
        time.sleep(1 / 30)
        if socket.exists() and not wedged:
            camera.expose(camera.depth, next(numbers))
        return next_shot(self, seconds)

    device.connected = lambda: [camera] if socket.exists() else []
    device.LiveCamera.next_shot, child.FIRST_FRAME, child.GIVE_UP = exposed, 0.3, 0.3
    child.stream(context)
