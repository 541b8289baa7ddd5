"""Reads RealSense recordings (.bag and .db3): every frame, however slow the reader."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.camera.library import Shot, new_context, realsense, shot_of
from tripcore import InputError, Intrinsics
from tripcore.stored import PathLike

SUFFIXES = (".bag", ".db3")
_PATIENCE = 10.0  # s for the next frame of a file that has not ended


def read_frames(path: PathLike) -> Iterator[tuple[NDArray[np.uint16], Intrinsics, float]]:
    """Each depth image, its intrinsics, and its stamp in seconds on the recording's own clock."""
    for shot in read_shots(path):
        yield shot.depth, shot.camera, shot.stamp


def read_shots(path: PathLike, *, colour: bool = False) -> Iterator[Shot]:
    file = Path(path)
    file.open("rb").close()  # the library's own message would not say what is wrong
    if file.suffix not in SUFFIXES:  # the library picks its reader by this, letter case included
        raise InputError(f"{file} is not named as a RealSense recording is: .bag or .db3")
    try:
        yield from _play(file, colour)
    except RuntimeError as error:
        cause = " ".join(str(error).rpartition("Reason: ")[2].split())
        cause = cause.replace("Couldn't resolve requests", "it has no depth stream")
        raise InputError(f"{file} is not a readable RealSense recording: {cause}") from error


def _play(file: Path, colour: bool) -> Iterator[Shot]:
    rs = realsense()
    pipeline, config = rs.pipeline(new_context()), _config(file, colour)
    if colour and not config.can_resolve(rs.pipeline_wrapper(pipeline)):
        config = _config(file, False)
    playback = config.resolve(rs.pipeline_wrapper(pipeline)).get_device().as_playback()
    playback.set_real_time(False)
    pipeline.start(config)
    try:
        last_stamp, last_seen = None, time.monotonic()
        while time.monotonic() - last_seen < _PATIENCE:
            ended = playback.current_status() == rs.playback_status.stopped
            arrived, frames = pipeline.try_wait_for_frames(50)
            if arrived and (depth := frames.get_depth_frame()):
                shot = shot_of(depth, frames.get_color_frame())
                # Where colour is the faster stream, the library repeats depth to go with it.
                if shot.colour is None or shot.stamp != last_stamp:
                    yield shot
                last_stamp, last_seen = shot.stamp, time.monotonic()
            elif ended and last_stamp is not None:
                return
            elif ended:
                raise RuntimeError("it has no depth frames")
        raise RuntimeError("it stops short")
    finally:
        pipeline.stop()


def _config(file: Path, colour: bool) -> Any:
    rs = realsense()
    config = rs.config()
    config.enable_device_from_file(str(file), repeat_playback=False)
    config.enable_stream(rs.stream.depth)
    if colour:
        config.enable_stream(rs.stream.color, 0, 0, rs.format.rgb8, 0)  # 0: any size and rate
    return config
