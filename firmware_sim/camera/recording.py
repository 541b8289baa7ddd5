"""Writes frames as a real RealSense recording, through pyrealsense2's own recorder."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bridge.camera.library import realsense
from tripcore import InputError, Intrinsics
from tripcore.stored import PathLike


def write_recording(
    path: PathLike,
    camera: Intrinsics,
    frames: Iterable[tuple[int, float, NDArray[np.uint16]]],
    rate: int = 30,
) -> None:
    """Each frame is its number, its stamp in seconds, and its image.

    The library decides the format: its current releases write .db3, and older ones .bag. Frames
    that come faster than it writes wait in memory: to pause it meanwhile would reorder them.
    """
    target = Path(path)
    if target.exists():
        raise InputError(f"{target} exists already, and a recording is never overwritten")
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        try:
            _record(draft, camera, frames, rate)
        except RuntimeError as error:
            raise InputError(f"cannot write {target}: {error}") from error
        draft.replace(target)


def _record(
    file: Path,
    camera: Intrinsics,
    frames: Iterable[tuple[int, float, NDArray[np.uint16]]],
    rate: int,
) -> None:
    rs = realsense()
    device = rs.software_device()
    source = device.add_sensor("Stereo Module")
    profile = source.add_video_stream(_stream(camera, rate), True).as_video_stream_profile()
    source.add_read_only_option(rs.option.depth_units, camera.depth_scale)
    recorder = rs.recorder(str(file), device)
    (sensor,) = recorder.query_sensors()
    queue = rs.frame_queue(1)
    sensor.open(sensor.get_stream_profiles()[0])
    sensor.start(queue)
    for number, stamp, depth in frames:
        frame = _filled(
            rs.software_video_frame(),
            pixels=camera.checked(depth),
            stride=2 * camera.width,
            bpp=2,
            timestamp=1000 * stamp,
            domain=rs.timestamp_domain.hardware_clock,
            frame_number=number,
            depth_units=camera.depth_scale,
            profile=profile,
        )
        source.on_video_frame(frame)
    sensor.stop()
    sensor.close()
    recorder.pause()


def _stream(camera: Intrinsics, rate: int) -> Any:
    rs = realsense()
    size = {"width": camera.width, "height": camera.height}
    lens = _filled(
        rs.intrinsics(),
        **size,
        fx=camera.fx,
        fy=camera.fy,
        ppx=camera.cx,
        ppy=camera.cy,
        model=rs.distortion.brown_conrady,
    )
    kind = {"type": rs.stream.depth, "fmt": rs.format.z16, "bpp": 2, "index": 0, "uid": 0}
    return _filled(rs.video_stream(), **size, **kind, fps=rate, intrinsics=lens)


def _filled(record: Any, **fields: Any) -> Any:
    for name, value in fields.items():
        setattr(record, name, value)
    return record
