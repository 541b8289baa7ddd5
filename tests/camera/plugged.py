"""A recording in the place of a live camera: the library resolves, starts and delivers as usual."""

import time
from pathlib import Path

from bridge.camera import child, device
from bridge.camera.library import realsense


def plugged_in(file):
    """Stands for `any_depth_camera`. The camera is there while the file is."""

    def camera():
        rs = realsense()
        config = rs.config()
        if Path(file).exists():
            config.enable_device_from_file(str(file), repeat_playback=False)
        else:
            config.enable_device("0")  # no camera has this serial number
        config.enable_stream(rs.stream.depth)
        return config

    return camera


def stream(context, file, hangs=False):
    """The live child. If it `hangs`, its first life blocks in the library after one frame."""
    device.any_depth_camera = plugged_in(file)
    real_next_shot = child.next_shot

    def next_shot(pipeline, seconds):
        if hangs and not context.restarts and context.status.working:
            time.sleep(600)
        return real_next_shot(pipeline, seconds)

    child.next_shot, child.GIVE_UP = next_shot, 0.3
    child.stream(context)
