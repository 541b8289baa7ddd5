"""The camera's process: `stream` is its entry point.

The library can block for ever in stopping a camera that has failed. So that one is reset, not
stopped: the process ends, or is killed for its silence, and a new one starts. The reset also wakes
a camera that gives no frames because its last user was killed.
"""

import time
from collections.abc import Iterator

from bridge.camera import device
from bridge.camera.library import Shot, realsense
from bridge.camera.recordings import read_shots
from bridge.camera.relay import Relay
from bridge.children.context import Context
from bridge.pacing import sleep_until
from tripcore import InputError, Reason

RETRY = 0.5  # s between looks for a camera
FIRST_FRAME, GIVE_UP = 5.0, 2.0  # s without a good frame, before a restart
LONGEST_PAUSE = 0.5  # s between a file's frames; a longer step is a jump of its stamps


def stream(context: Context) -> None:
    source, relay = context.settings.camera.source, Relay(context.rings)
    if source != "realsense":
        _play_file(context, relay, source)
    elif camera := _wait_for_camera(context, relay):
        _stream_live(context, relay, camera)


def _wait_for_camera(context: Context, relay: Relay) -> device.LiveCamera | None:
    wanted = context.settings.camera
    mode = device.Mode(wanted.width, wanted.height, wanted.rate)
    while context.beat(working=False):
        fault = Reason.CAMERA_DRIVER
        try:
            realsense()
            fault = Reason.NO_CAMERA
            if devices := device.connected():
                return device.LiveCamera(devices[0], mode)
            relay.report(fault, "there is no RealSense camera: plug one in, or see --camera")
        except (InputError, OSError, RuntimeError) as error:
            relay.report(fault, f"cannot start the camera: {error}")
        time.sleep(RETRY)
    return None


def _stream_live(context: Context, relay: Relay, camera: device.LiveCamera) -> None:
    first_due, working = time.monotonic() + FIRST_FRAME, False
    while context.beat(working=working):
        shot = camera.next_shot(0.25)
        now = time.monotonic()
        if shot:
            relay.pass_on(shot, now, time.time())
        working = bool(shot and not relay.fault)
        if now > (relay.last_good + GIVE_UP if relay.last_good > 0 else first_due):
            camera.reset()
            raise InputError("it gives no usable frames")
    camera.stop()


def _play_file(context: Context, relay: Relay, path: str) -> None:
    for due, shot in _paced(read_shots(path, colour=True)):
        relay.pass_on(shot._replace(on_wall_clock=False), due, time.time())
        if not context.beat(working=not relay.fault):
            return
    relay.report(Reason.NO_CAMERA, f"{path} has ended")


def _paced(shots: Iterator[Shot]) -> Iterator[tuple[float, Shot]]:
    due, last_stamp, period = None, 0.0, 1 / 30
    for shot in shots:
        if due is None:
            due = time.monotonic()
        else:
            period = step if 0 < (step := shot.stamp - last_stamp) <= LONGEST_PAUSE else period
            due += period
        last_stamp = shot.stamp
        sleep_until(due)
        yield due, shot
