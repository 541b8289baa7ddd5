"""The driver, through pyrealsense2 itself. "Report" numbers are librealsense issues."""

import logging
import shutil
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from bridge.camera import child, device
from bridge.camera.device import Mode, start_camera
from bridge.camera.library import Shot
from bridge.camera.recordings import read_frames
from bridge.camera.relay import Relay
from bridge.logs import log
from bridge.rings import ColourRing, DepthRing
from bridge.settings import load_settings
from firmware_sim.camera import SimulatedCamera
from firmware_sim.camera.recording import write_recording
from firmware_sim.scene import Scene
from tests.camera.plugged import plugged_in
from tests.loop.waiting import supervising, until
from tripcore import InputError, Intrinsics, Reason
from tripcore.pose.calibration import mount

pytest.importorskip("pyrealsense2")

SMALL = Intrinsics(64, 48, 40.0, 41.0, 31.5, 24.5, depth_scale=float(np.float32(0.00025)))
VGA = Intrinsics(640, 480, 390.0, 390.0, 320.0, 240.0)
BAG = "depth/librealsense_bag/single_depth_color_640x480.bag"
GOOD = Reason(0)


def record(path, numbers, stamps, camera=SMALL, rate=30):
    simulated = SimulatedCamera(camera, noisy=camera is SMALL)
    images = [simulated.render(Scene(), 0, mount(up=1)) for _ in numbers]
    write_recording(path, camera, zip(numbers, stamps, images, strict=True), rate)
    return images


def context_for(source, beat=lambda **_: True):
    rings = SimpleNamespace(depth=DepthRing(128), colour=ColourRing(2))
    return SimpleNamespace(
        settings=load_settings(None, {"camera.source": str(source)}), rings=rings, beat=beat
    )


def records(context):
    return [record for _, record in context.rings.depth.reader(from_start=True).drain()]


def story(context):
    """The reasons in the order in which they held."""
    reasons = [record.reasons for record in records(context)]
    return [now for before, now in zip([None, *reasons], reasons, strict=False) if now != before]


@pytest.fixture
def said(caplog, monkeypatch):
    monkeypatch.setattr(log, "propagate", True)
    caplog.set_level(logging.INFO, log.name)
    return caplog


@pytest.fixture(scope="module")
def usb2_camera(tmp_path_factory):
    path = tmp_path_factory.mktemp("camera") / "usb2.db3"
    record(path, range(40), np.arange(40) / 15, VGA, rate=15)
    return path


def test_a_reader_may_keep_every_frame_librealsense_946(tmp_path):
    images = record(tmp_path / "walk.db3", range(80), np.arange(80) / 30)
    depths, cameras, stamps = zip(*read_frames(tmp_path / "walk.db3"), strict=True)
    assert np.array_equal(depths, images) and set(cameras) == {SMALL}
    assert stamps == pytest.approx(np.arange(80) / 30)


def test_a_real_bag_gives_its_depth_intrinsics_and_colour(data):
    frames = list(read_frames(data / BAG))
    expected = np.array(Image.open((data / BAG).with_name("frame0.png")))
    assert any(np.array_equal(depth, expected) for depth, _, _ in frames)
    assert (frames[0][1].fx, frames[0][1].cx) == pytest.approx((390.431, 331.388), abs=0.001)
    child.stream(context := context_for(data / BAG))
    assert context.rings.colour.newest().pixels.shape == (480, 640, 3)


@pytest.mark.parametrize(
    ("name", "words"),
    [("junk.bag", "not a readable"), ("junk.db3", "not a readable"), ("junk.png", ".bag or .db3")],
)
def test_a_bad_file_is_named(tmp_path, name, words):
    (tmp_path / name).write_bytes(b"junk" * 100)
    with pytest.raises(InputError, match=words):
        child.stream(context_for(tmp_path / name))


def test_a_recording_is_never_overwritten(usb2_camera):
    with pytest.raises(InputError, match="never overwritten"):
        write_recording(usb2_camera, SMALL, [])


def test_a_frozen_frame_number_is_a_fault_until_it_moves_librealsense_2607(tmp_path):
    record(tmp_path / "a.db3", [0, 1, *[2] * 12, *range(14, 16)], np.arange(16) / 30)
    child.stream(context := context_for(tmp_path / "a.db3"))
    assert story(context) == [GOOD, Reason.CAMERA_FROZEN, GOOD, Reason.NO_CAMERA]


def test_a_leap_in_a_file_s_stamps_is_a_fault_and_no_pause_librealsense_4505(tmp_path):
    record(tmp_path / "a.db3", range(18), np.arange(18) / 30 + 1.6e9 * (np.arange(18) > 3))
    child.stream(context := context_for(tmp_path / "a.db3"))
    assert story(context) == [GOOD, Reason.CAMERA_CLOCK, GOOD, Reason.NO_CAMERA]
    assert all(record.taken < time.monotonic() for record in records(context))


WALL, LATENCY = 1.8e9, 0.045
FRAMES = np.arange(120)
GLITCH = (FRAMES >= 30) & (FRAMES < 60)


def relayed(errors, on_wall_clock, numbers=FRAMES):
    """Frames whose stamps are off by `errors`, and how far off in time each was passed on."""
    context, exposures = context_for("realsense"), 100 + FRAMES / 30
    arrivals = exposures + LATENCY + np.random.default_rng(0).exponential(0.004, len(FRAMES))
    relay, stamps = Relay(context.rings), exposures + WALL + errors
    for i, wall in enumerate(np.broadcast_to(on_wall_clock, FRAMES.shape)):
        shot = Shot(np.full((48, 64), i, np.uint16), SMALL, numbers[i], stamps[i], wall, None)
        relay.pass_on(shot, arrivals[i], arrivals[i] + WALL)
    passed = [record for record in records(context) if record.camera]
    assert (np.diff([record.taken for record in passed]) > 0).all()
    return story(context), [record.taken - exposures[record.pixels[0, 0]] for record in passed]


def test_global_time_gives_the_moment_of_exposure():
    told, errors = relayed(0, True)
    assert told == [GOOD] and np.abs(errors).max() < 1e-5


def test_the_change_to_global_time_and_a_frame_given_twice_are_no_faults():
    told, errors = relayed(-WALL * (FRAMES < 10), FRAMES >= 10, FRAMES - (FRAMES == 50))
    assert told == [GOOD] and np.abs(errors).max() < 0.025


@pytest.mark.parametrize(
    ("errors", "on_wall_clock"),
    [
        pytest.param(
            -2 * (FRAMES - 29) / 30 * GLITCH, True, id="runs backwards, librealsense 11320"
        ),
        pytest.param(-(2**32) / 1e6 * (FRAMES >= 30), False, id="the device's clock wraps"),
        pytest.param(50 * 3.15e7 * (FRAMES == 30), True, id="one far stamp, librealsense 4505"),
        pytest.param(50 * 3.15e7 * (FRAMES >= 30), True, id="stays 50 years ahead"),
        pytest.param(0.15 * (FRAMES >= 30), True, id="a small jump"),
        pytest.param(np.where(GLITCH, np.nan, 0), True, id="not a number"),
    ],
)
def test_a_jump_in_the_stamps_is_a_fault_that_ends_by_itself(errors, on_wall_clock):
    told, errors = relayed(errors, on_wall_clock)
    assert told == [GOOD, Reason.CAMERA_CLOCK, GOOD]
    assert len(errors) > 70 and np.abs(errors).max() < 0.025


def test_falls_back_to_a_usb_2_mode_and_says_so_librealsense_2818(usb2_camera, monkeypatch, said):
    monkeypatch.setattr(device, "any_depth_camera", plugged_in(usb2_camera))
    pipeline = start_camera(Mode(848, 480, 30))
    assert pipeline.wait_for_frames().get_depth_frame().width == 640
    pipeline.stop()
    assert "using the USB 2 mode 640 x 480 at 15 Hz" in said.text


def test_a_missing_libusb_is_named_once_and_the_driver_is_tried_again(monkeypatch, said, tmp_path):
    def find_spec(name, *_):
        if name == "pyrealsense2":
            raise ImportError("libusb-1.0.so.0: cannot open shared object file")

    library, beats = sys.modules["pyrealsense2"], iter(range(9))

    def beat(**_):
        if (count := next(beats)) == 3:
            sys.modules["pyrealsense2"] = library
        return count < 5

    monkeypatch.delitem(sys.modules, "pyrealsense2")
    monkeypatch.setattr(sys, "meta_path", [SimpleNamespace(find_spec=find_spec), *sys.meta_path])
    monkeypatch.setattr(device, "any_depth_camera", plugged_in(tmp_path / "absent.db3"))
    monkeypatch.setattr(child, "RETRY", 0)
    child.stream(context := context_for("realsense", beat))
    assert story(context) == [Reason.CAMERA_DRIVER, Reason.NO_CAMERA]
    assert said.text.count("install the package libusb-1.0-0") == 1


def newest(watched):
    watched.check(time.monotonic())
    return watched.context.rings.depth.newest() or SimpleNamespace(reasons=None, camera=None)


def test_a_camera_is_awaited_then_lost_then_found_again(usb2_camera, tmp_path):
    socket = tmp_path / "socket.db3"

    def plug_in():
        shutil.copy(usb2_camera, tmp_path / "plug").replace(socket)

    with supervising("tests.camera.plugged:stream", file=socket) as watched:
        for _ in range(2):
            until(lambda: newest(watched).reasons == Reason.NO_CAMERA)
            plug_in()
            until(lambda: newest(watched).camera)
            socket.unlink()
        assert watched.context.restarts >= 1


def test_a_call_that_never_returns_costs_only_a_restart_librealsense_9184(usb2_camera):
    with supervising("tests.camera.plugged:stream", 1, file=usb2_camera, hangs=True) as watched:
        until(lambda: newest(watched).camera and watched.context.restarts)
        before = watched.context.rings.depth.count
        until(lambda: newest(watched).camera and watched.context.rings.depth.count > before)
