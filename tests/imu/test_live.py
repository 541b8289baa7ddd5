"""From the stand-in for the vendor's library, through the relay, to `tripcore mtw`."""

import ast
import json
import os
import re
import subprocess
import sys
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from bridge.address import Address
from bridge.listener import Listener
from bridge.mtw import live, relay
from bridge.mtw.relay import MARK, SAMPLE, RelayError, measuring
from bridge.wire.messages import unpack
from firmware_sim.walks import generated_walk
from tests.imu.sensors import simulated_samples
from tests.imu.stand_in import xsensdeviceapi as stand_in
from tests.loop.rig import udp
from tripcore import InputError

LEFT, RIGHT, OTHER = stand_in.SENSORS
STILL = ([0, 0, 9.81], [0, 0, 0])
VENDOR_PYTHON = os.environ.get("TRIPCORE_VENDOR_PYTHON", sys.executable)
# Run with no site-packages, and so with neither tripcore nor NumPy.
IN_A_LAB = """
import json, runpy, sys
sys.path.insert(0, sys.argv.pop(1))
import xsensdeviceapi
xsensdeviceapi.lab.packets = json.load(sys.stdin)
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


@pytest.fixture
def lab(monkeypatch):
    monkeypatch.setitem(sys.modules, "xsensdeviceapi", stand_in)
    monkeypatch.setattr(stand_in, "lab", stand_in.Lab())
    return stand_in.lab


def test_the_call_order_and_the_clock(lab):
    counters = [(LEFT, 65534), (RIGHT, 65534), (OTHER, 65534), (LEFT, 65535), (LEFT, 65537)]
    lab.packets = [(*each, *STILL) for each in [*counters, (RIGHT, 65535)]]
    lab.packets.insert(1, (RIGHT, 65533, None, None))
    with measuring([LEFT.lower(), RIGHT[2:]], 25, rate=104) as stream:
        _, sides, times, *motion = zip(*map(SAMPLE.unpack, islice(stream, 5)), strict=True)
    assert sides == (0, 1, 0, 0, 1) and [each[0] for each in motion] == [0, 0, 9.81, 0, 0, 0]
    assert np.subtract(times, times[0]) == pytest.approx([0, 0, 0.01, 0.03, 0.01], abs=1e-6)
    assert lab.calls[-4:] == ["gotoMeasurement", "gotoConfig", "disableRadio", "close"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("construct", "did not start"),
        ("openPort", "cannot open COM7"),
        ("gotoConfig", "configuration mode"),
        ("setUpdateRate", "120 Hz"),
        ("disableRadio", "did not switch off"),
        ("enableRadio", "channel 25"),
        ("gotoMeasurement", "did not start measuring"),
    ],
)
def test_each_failure_is_named_and_the_port_closed(lab, call, cause):
    lab.failing = call
    with pytest.raises(RelayError, match=cause), measuring([LEFT, RIGHT], 25, 120):
        pass
    assert lab.calls[-1:] == ([] if call == "construct" else ["close"])


def test_a_missing_library_station_or_sensor(lab, monkeypatch):
    def refused(cause):
        lab.calls.clear()
        with pytest.raises(RelayError, match=cause), measuring([LEFT, RIGHT], 25, 120):
            pass

    monkeypatch.setattr(relay, "CONNECT_WITHIN", 0.3)
    lab.sensors = (LEFT, OTHER)
    refused(f"{RIGHT} did not connect")
    lab.plugged_in = False
    refused("no Awinda station")
    monkeypatch.setitem(sys.modules, "xsensdeviceapi", None)
    refused("MT Software Suite")


def test_a_sensor_that_drops_out_is_named(lab, monkeypatch):
    monkeypatch.setattr(relay, "LONGEST_SILENCE", 0.5)
    lab.packets = [(RIGHT, None, None, None), (LEFT, 1, *STILL)]
    with (
        pytest.raises(RelayError, match=f"{RIGHT} has sent nothing"),
        measuring([LEFT, RIGHT], 25, 120) as stream,
    ):
        next(stream), next(stream)


def test_only_the_relays_new_samples_are_taken_and_its_silence_is_named(monkeypatch):
    monkeypatch.setattr(live, "LONGEST_SILENCE", 0.5)

    def sample(t, side=0, force=9.81):
        return SAMPLE.pack(MARK, side, t, 0, 0, force, 0, 0, 0)

    junk = [b"", sample(7)[:-1], b"MXTP" + sample(7)[4:], sample(7, 2), sample(7, force=np.nan)]
    listener = Listener("the relay", Address("127.0.0.1", 0), None, "--peer")
    with closing(listener), udp() as sender, udp("127.0.0.2") as stranger:
        stranger.sendto(sample(3), listener.address)
        for each in (sample(5), *junk, sample(5), sample(5.5), sample(5.25), sample(5.25, 1)):
            sender.sendto(each, listener.address)
        stream = live.relayed(listener)
        assert [each[:2] for each in islice(stream, 3)] == [(0, 0), (0.5, 0), (0.25, 1)]
        with pytest.raises(InputError, match="sent nothing"):
            next(stream)


def test_the_written_relay_brings_live_sensors_to_the_loop_as_feet(cli, closer, tmp_path):
    def started(*command, **pipes):
        process = closer.enter_context(subprocess.Popen(command, text=True, **pipes))
        closer.callback(process.kill)
        return process

    file, loop = tmp_path / "relay.py", closer.enter_context(udp())
    assert cli("mtw-relay", file).returncode == 0
    ast.parse(file.read_text(), feature_version=(3, 7))
    tracker = started(
        sys.executable, "-m", "tripcore_cli", "mtw", "--listen", "127.0.0.1:0",
        "--send-to", f"127.0.0.1:{loop.getsockname()[1]}", stderr=subprocess.PIPE,
    )  # fmt: skip
    (address,) = re.findall(r"127\.0\.0\.1:\d+", tracker.stderr.readline())
    vendor = started(
        VENDOR_PYTHON, "-I", "-S", "-B", "-c", IN_A_LAB, Path(stand_in.__file__).parent, file,
        LEFT, RIGHT, "--send-to", address, stdin=subprocess.PIPE,
    )  # fmt: skip
    samples = simulated_samples(generated_walk(20, 1.2, treadmill=False, rate=120))
    packets = [((LEFT, RIGHT)[side], 65300 + round(t * 120), *rest) for t, side, *rest in samples]
    with vendor.stdin as lab:
        json.dump(packets, lab)
    feet = [unpack(loop.recv(512)) for _ in range(100)]
    assert np.median(np.diff([each.time for each in feet])) == pytest.approx(1 / 120, abs=1e-6)
    assert feet[-1].left_ankle[1] > feet[-1].right_ankle[1]
    ankles = [[each.left_ankle[0], each.right_ankle[0]] for each in feet]
    assert np.ptp(ankles, axis=0).max() > 0.5


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((LEFT, RIGHT), "mtw-relay"),
        (("left.txt",), "each foot"),
        (("--rate", "100"), "to the relay"),
    ],
)
def test_a_wrong_call_says_what_to_do(cli, arguments, said):
    with udp() as sink:
        send_to = f"127.0.0.1:{sink.getsockname()[1]}"
        done = cli("mtw", *arguments, "--listen", "127.0.0.1:0", "--send-to", send_to)
    assert done.returncode == 1 and said in done.stderr


def test_the_relay_replaces_no_other_file(cli, tmp_path):
    (mine := tmp_path / "mine.py").write_text("mine")
    assert "is kept" in cli("mtw-relay", mine).stderr and mine.read_text() == "mine"
