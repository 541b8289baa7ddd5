import socket
import sys
from itertools import islice

import numpy as np
import pytest
from typer.testing import CliRunner

from bridge.labfiles import read_walk
from bridge.mtw import awinda
from bridge.mtw.exports import MOTION, read_exports
from bridge.wire.messages import unpack
from firmware_sim.walks import generated_walk
from tests.imu.sensors import simulated_samples
from tests.imu.stand_in import xsensdeviceapi as stand_in
from tripcore import InputError
from tripcore_cli.main import build_app

LEFT, RIGHT, OTHER = stand_in.SENSORS
STILL = ([0, 0, 9.81], [0, 0, 0])


@pytest.fixture
def lab(monkeypatch):
    monkeypatch.setitem(sys.modules, "xsensdeviceapi", stand_in)
    monkeypatch.setattr(stand_in, "lab", stand_in.Lab())
    monkeypatch.setattr(awinda, "BACKLOG", 10_000)  # the stand-in is not paced
    return stand_in.lab


@pytest.fixture(scope="module")
def samples():
    return simulated_samples(generated_walk(4.5, 1.2, treadmill=False, rate=120))


def test_the_call_order_and_the_clock(lab):
    counters = [(LEFT, 65534), (RIGHT, 65534), (OTHER, 65534), (LEFT, 65535), (LEFT, 65535)]
    lab.packets = [(*each, *STILL) for each in [*counters, (LEFT, 65537), (RIGHT, 65535)]]
    lab.packets.insert(1, (RIGHT, 65533, None, None))
    with awinda.measuring([LEFT.lower(), RIGHT[2:]], 25, rate=104) as stream:
        assert [each[:2] for each in islice(stream, 5)] == [
            (0, 0), (0, 1), (0.01, 0), (0.03, 0), (0.01, 1),
        ]  # fmt: skip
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
    with pytest.raises(InputError, match=cause), awinda.measuring([LEFT, RIGHT], 25):
        pass
    assert lab.calls[-1:] == ([] if call == "construct" else ["close"])


def test_a_missing_library_station_or_sensor(lab, monkeypatch):
    def refused(cause):
        lab.calls.clear()
        with pytest.raises(InputError, match=cause), awinda.measuring([LEFT, RIGHT], 25):
            pass

    monkeypatch.setattr(awinda, "CONNECT_WITHIN", 0.3)
    lab.sensors = (LEFT, OTHER)
    refused(f"{RIGHT} did not connect")
    lab.plugged_in = False
    refused("no Awinda station")
    monkeypatch.setitem(sys.modules, "xsensdeviceapi", None)
    refused("MT Software Suite")


def test_a_sensor_that_drops_out_is_named(lab, monkeypatch):
    monkeypatch.setattr(awinda, "LONGEST_SILENCE", 0.5)
    lab.packets = [(RIGHT, 1, *STILL), (RIGHT, None, None, None), (LEFT, 1, *STILL)]
    with (
        pytest.raises(InputError, match=f"{RIGHT} has sent nothing"),
        awinda.measuring([LEFT, RIGHT], 25) as stream,
    ):
        list(stream)


def test_live_sensors_reach_a_socket_as_feet(lab, samples):
    lab.packets = [
        ((LEFT, RIGHT)[side], 65300 + round(t * 120), *rest) for t, side, *rest in samples
    ]
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as loop:
        loop.bind(("127.0.0.1", 0))
        loop.settimeout(5)
        arguments = [
            "mtw",
            LEFT,
            RIGHT,
            "--seconds",
            "4",
            "--send-to",
            f"127.0.0.1:{loop.getsockname()[1]}",
        ]
        assert CliRunner().invoke(build_app(arguments), arguments).exit_code == 0
        feet = [unpack(loop.recv(512)) for _ in range(100)]
    assert np.diff([each.time for each in feet]) == pytest.approx(1 / 120)
    assert feet[-1].left_ankle[1] > feet[-1].right_ankle[1]
    assert (
        max(
            feet[-1].left_ankle[0] - feet[0].left_ankle[0],
            feet[-1].right_ankle[0] - feet[0].right_ankle[0],
        )
        > 0.8
    )
    assert lab.calls[-1] == "close"


def exports(folder, samples, header="// Update Rate: 120.0Hz", fine=False, skip=0, scale=1):
    for side in (0, 1):
        rows = [header, "\t".join(["PacketCounter", "SampleTimeFine", *MOTION])]
        for t, _, force, rate in samples[side::2][skip * side :]:
            clock = [(65530 + round(120 * t)) % 2**16, round(1e4 * t) if fine else ""]
            rows.append("\t".join(map(str, [*clock, *force, *np.multiply(rate, scale)])))
        (folder / f"{side}.txt").write_text("\n".join(rows) + "\n")
    return folder / "0.txt", folder / "1.txt"


@pytest.mark.parametrize("layout", [{}, {"header": "// MT Manager", "fine": True}])
def test_exports_are_matched_by_counter(tmp_path, samples, layout):
    read = list(read_exports(*exports(tmp_path, samples, skip=10, **layout)))
    assert read[10][:2] == (10 / 120, 0)
    assert read[11] == samples[21]._replace(t=10 / 120)


def test_bad_exports_are_named(tmp_path, samples):
    with pytest.raises(InputError, match="--rate"):
        read_exports(*exports(tmp_path, samples, header="// MT Manager"))
    with pytest.raises(InputError, match="rad/s"):
        read_exports(*exports(tmp_path, samples, scale=57.3))
    left, right = exports(tmp_path, samples)
    with pytest.raises(InputError, match="both feet"):
        read_exports(left, left)
    left.write_text(left.read_text().replace("Acc_", "FreeAcc_"))
    with pytest.raises(InputError, match=r"needs the columns.*FreeAcc_X"):
        read_exports(left, right)


def test_exports_become_a_walk(tmp_path, samples, cli):
    arguments = ("mtw", *exports(tmp_path, samples), "--out", tmp_path / "walk.npz")
    assert cli(*arguments).returncode == 0
    assert np.nanmax(read_walk(tmp_path / "walk.npz").left_ankle[:, 0]) > 2
    assert "new .npz" in cli(*arguments).stderr
