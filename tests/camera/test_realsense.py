"""The driver, through pyrealsense2 itself. "Report" numbers are librealsense issues."""

import logging
import sys
import time
from itertools import islice
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from bridge.camera import child, device
from bridge.camera.device import LiveCamera, Mode
from bridge.camera.library import Shot
from bridge.camera.recordings import read_frames
from bridge.camera.relay import Relay
from bridge.logs import log
from bridge.rings import ColourRing, DepthRing
from bridge.settings import load_settings
from firmware_sim.camera import SimulatedCamera
from firmware_sim.camera.recording import write_recording
from firmware_sim.scene import Scene
from tests.camera.plugged import Plugged
from tests.loop.waiting import supervising, until
from tripcore import InputError, Intrinsics, Reason
from tripcore.pose.calibration import mount

pytest.importorskip("pyrealsense2")

SMALL = Intrinsics(64, 48, 40.0, 41.0, 31.5, 24.5, depth_scale=float(np.float32(0.00025)))
BAG = "depth/librealsense_bag/single_depth_color_640x480.bag"
GOOD = Reason(0)


def record(path, numbers, stamps):
    simulated = SimulatedCamera(SMALL)
    images = [simulated.render(Scene(), 0, mount(up=1)) for _ in numbers]
    write_recording(path, SMALL, zip(numbers, stamps, images, strict=True))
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


def test_a_recording_is_never_overwritten(tmp_path):
    (tmp_path / "a.db3").touch()
    with pytest.raises(InputError, match="never overwritten"):
        write_recording(tmp_path / "a.db3", SMALL, [])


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


def test_falls_back_to_a_usb_2_mode_and_says_so_librealsense_2818(said):
    plugged = Plugged((640, 480), rate=15)
    camera = LiveCamera(plugged, Mode(848, 480, 30))
    plugged.expose(plugged.depth, 1)
    assert camera.next_shot(5).depth.shape == (480, 640)
    assert "using the USB 2 mode 640 x 480 at 15 Hz" in said.text


@pytest.mark.parametrize("coloured", [(), range(0, 60, 5)], ids=["dead", "slow"])
def test_depth_never_waits_for_colour_librealsense_11648(coloured):
    plugged = Plugged()
    camera = LiveCamera(plugged, Mode(848, 480, 30))
    for number in range(60):
        if number in coloured:
            plugged.expose(plugged.colour, number)
        plugged.expose(plugged.depth, number)
        shot = camera.next_shot(5)
        assert (shot.number, shot.colour is not None) == (number, number in coloured)


def test_colour_that_another_program_holds_costs_no_depth(said):
    plugged = Plugged()
    plugged.colour[0].open(plugged.colour[1])
    camera = LiveCamera(plugged, Mode(848, 480, 30))
    plugged.expose(plugged.depth, 1)
    assert camera.next_shot(5) and "without colour" in said.text


def test_the_camera_is_stopped_at_the_end(monkeypatch):
    plugged, active = Plugged(), []

    def beat(**_):
        active.append([len(sensor.get_active_streams()) for sensor in plugged.query_sensors()])
        return len(active) < 2

    monkeypatch.setattr(device, "connected", lambda: [plugged])
    child.stream(context_for("realsense", beat))
    beat()
    assert active == [[0, 0], [1, 1], [0, 0]]


def test_a_camera_that_may_not_be_opened_is_not_called_absent(tmp_path, monkeypatch, said):
    names = {"video0": "Integrated Camera", "video2": "Intel(R) RealSense(TM) Depth Ca"}
    nodes = iter(names.items())

    def plug_in_the_next(**_):
        for node, name in islice(nodes, 1):
            (tmp_path / node).mkdir()
            (tmp_path / node / "name").write_text(name + "\n")
            return True

    monkeypatch.setattr(device, "new_context", lambda: SimpleNamespace(query_devices=list))
    monkeypatch.setattr(device, "VIDEO_CLASS", tmp_path)
    monkeypatch.setattr(device, "NODES", tmp_path / "dev")  # root may open any that exists
    monkeypatch.setattr(child, "RETRY", 0)
    child.stream(context_for("realsense", plug_in_the_next))
    absent, forbidden = dict.fromkeys(said.messages)
    assert "plug one in" in absent and "may not open" in forbidden and "video2" in forbidden


@pytest.mark.parametrize(
    ("error", "cure"),
    [
        ("libusb-1.0.so.0: cannot open shared object file", "install the package libusb-1.0-0"),
        ("/lib/aarch64-linux-gnu/libc.so.6: version `GLIBC_2.38' not found", "Ubuntu 24.04"),
    ],
)
def test_a_driver_that_cannot_load_is_named_once_and_tried_again(monkeypatch, said, error, cure):
    def find_spec(name, *_):
        if name == "pyrealsense2":
            raise ImportError(error)

    library, beats = sys.modules["pyrealsense2"], iter(range(9))

    def beat(**_):
        if (count := next(beats)) == 3:
            sys.modules["pyrealsense2"] = library
        return count < 5

    monkeypatch.delitem(sys.modules, "pyrealsense2")
    monkeypatch.setattr(sys, "meta_path", [SimpleNamespace(find_spec=find_spec), *sys.meta_path])
    monkeypatch.setattr(device, "connected", list)
    monkeypatch.setattr(child, "RETRY", 0)
    child.stream(context := context_for("realsense", beat))
    assert story(context) == [Reason.CAMERA_DRIVER, Reason.NO_CAMERA]
    assert said.text.count(cure) == 1


def newest(watched):
    watched.check(time.monotonic())
    return watched.context.rings.depth.newest() or SimpleNamespace(reasons=None, camera=None)


def test_a_camera_is_awaited_then_lost_then_found_again(tmp_path):
    socket = tmp_path / "socket"
    with supervising("tests.camera.plugged:stream", socket=socket) as watched:
        for _ in range(2):
            until(lambda: newest(watched).reasons == Reason.NO_CAMERA)
            socket.touch()
            until(lambda: newest(watched).camera)
            socket.unlink()
        assert watched.context.restarts >= 1


def test_a_camera_that_gives_no_frames_is_reset_librealsense_1086(tmp_path):
    (socket := tmp_path / "socket").write_text("wedged")
    with supervising("tests.camera.plugged:stream", socket=socket) as watched:
        until(lambda: newest(watched).camera)
        assert watched.context.restarts >= 1


def test_a_call_that_never_returns_costs_only_a_restart_librealsense_9184(tmp_path):
    (socket := tmp_path / "socket").touch()
    with supervising("tests.camera.plugged:stream", 1, socket=socket, hangs=True) as watched:
        until(lambda: newest(watched).camera and watched.context.restarts)
        before = watched.context.rings.depth.count
        until(lambda: newest(watched).camera and watched.context.rings.depth.count > before)
