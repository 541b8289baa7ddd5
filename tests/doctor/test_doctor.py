import json
import signal
import socket
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from bridge.platform.realtime import Granted
from bridge.settings import load_settings
from bridge.settings.model import Camera, RealTime
from firmware_sim.walks import generated_walk
from firmware_sim.xsens_computer import play
from tests.loop.rig import udp
from tripcore import Walk
from tripcore.pose.calibration import Calibration, mount
from tripcore_cli.doctor import equipment, machine, rehearsal

QUIET = {
    "network.listen": "127.0.0.1:0",
    "camera.source": "none",
    "realtime.priority": 0,
    "realtime.lock_memory": False,
}


@pytest.fixture
def rehearsed(monkeypatch):
    """The findings of a rehearsal while a walk plays to it. `verdicts` stands for the wearer."""
    with ExitStack() as closer:
        for number in (signal.SIGINT, signal.SIGTERM):
            closer.callback(signal.signal, number, signal.getsignal(number))
        verdicts = closer.enter_context(udp())
        verdicts.setblocking(False)

        def run(walk, seconds=1.0, **options):
            class Fed(rehearsal.Service):
                def __init__(self, settings, inner):
                    super().__init__(settings, inner)
                    if walk is not None:
                        done = threading.Event()
                        go_on = {"go_on": lambda: not done.is_set()}
                        feed = threading.Thread(
                            target=play, args=(walk, self.address), kwargs=go_on
                        )
                        feed.start()
                        inner.callback(feed.join)
                        inner.callback(done.set)

            monkeypatch.setattr(rehearsal, "Service", Fed)
            send_to = {"network.send_to": f"127.0.0.1:{verdicts.getsockname()[1]}"}
            settings = load_settings(None, QUIET | send_to | options)
            findings = list(rehearsal.rehearse(settings, seconds, with_camera=False))
            with pytest.raises(BlockingIOError):
                verdicts.recv(1)
            return findings

        yield run


@pytest.mark.parametrize("rate", [100, 1000])
def test_a_sound_feed(rehearsed, rate):
    (finding,) = rehearsed(generated_walk(30, rate=rate), seconds=1.5)
    assert finding.result == "ok"
    assert float(finding.found.split()[0]) == pytest.approx(rate, rel=0.3)


def ankles(change=lambda at: at, rate=60):
    walk = generated_walk(30, 1.2, rate=rate)
    return Walk(walk.t, change(walk.left_ankle), change(walk.right_ankle))


@pytest.mark.parametrize(
    ("walk", "options", "said"),
    [
        (ankles(lambda at: 1000 * at), {}, "divide millimetres by 1000"),
        (ankles(lambda at: at[:, [1, 2, 0]]), {}, "z axis does not point up"),
        (ankles(rate=20), {}, "send 50 to 1000"),
        (ankles(), {"network.peer": "127.0.0.2"}, "--peer 127.0.0.1"),
        (ankles(), {"camera.source": "realsense"}, "no pelvis"),
        (ankles(), {"gait.predictor": "remote"}, "xsens-side"),
    ],
    ids=["millimetres", "y up", "slow", "stranger", "no pelvis", "no predictions"],
)
def test_a_faulty_feed_fails_with_its_cure(rehearsed, walk, options, said):
    faults = [each for each in rehearsed(walk, 0.8, **options) if each.result == "fail"]
    assert any(said in each.found + each.cure and each.cure for each in faults)


def test_a_silent_feed_is_not_called_sound(rehearsed):
    assert [each[:2] for each in rehearsed(None, 0.1)] == [("feed", "warn")]


def test_a_refused_priority_or_lock_is_a_fault(monkeypatch):
    monkeypatch.setattr(machine, "WAKES", 3)
    for granted, result in ((Granted(0), "fail"), (~Granted(0), "ok")):
        monkeypatch.setattr(machine, "request_real_time", lambda granted=granted, **_: granted)
        found = {each.check: each for each in machine.real_time(RealTime(core=0))}
        assert found["priority"].result == found["memory"].result == result
        assert ("rtprio 80" in found["priority"].cure) == ("core" in found) == (result == "fail")


@pytest.mark.parametrize(
    ("late", "result"), [([], "ok"), ([0.005], "warn"), ([0.02], "fail"), ([0.005] * 9, "fail")]
)
def test_jitter(late, result):
    assert machine.jitter([0.0001] * 240 + late).result == result


def test_governor(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "CPUS", tmp_path)
    for core, (name, result) in enumerate([("performance", "ok"), ("powersave", "warn")]):
        (folder := tmp_path / f"cpu{core}/cpufreq").mkdir(parents=True)
        (folder / "scaling_governor").write_text(name + "\n")
        assert machine.governor().result == result


def test_disk(tmp_path, monkeypatch):
    assert machine.disk(tmp_path / "missing/a.mcap").result == "fail"
    for free, result in ((1e8, "fail"), (3e9, "warn"), (1e11, "ok")):
        monkeypatch.setattr(machine.shutil, "disk_usage", lambda _, f=free: SimpleNamespace(free=f))
        assert machine.disk(tmp_path / "a.mcap").result == result


@pytest.mark.parametrize(
    ("cameras", "result", "said"),
    [
        ([], "fail", "no RealSense"),
        ([["D435", "2.1"]], "fail", "USB 2.1"),
        ([["D435", "3.2"]], "ok", "D435"),
    ],
)
def test_camera(monkeypatch, cameras, result, said):
    monkeypatch.setattr(equipment, "connected_cameras", lambda: cameras)
    finding = equipment.camera(Camera())
    assert finding.result == result and said in finding.found


def test_calibration(tmp_path):
    assert equipment.calibration(Camera()).result == "warn"
    camera = Camera(calibration=tmp_path / "camera.npz")
    assert equipment.calibration(camera).result == "fail"
    Calibration().save(camera.calibration)
    assert equipment.calibration(camera).result == "ok"


def test_the_blind_ground_and_the_tilt_that_closes_it(tmp_path):
    blind = equipment.view_of_toes(Camera())
    assert blind.result == "warn" and "57 degrees" in blind.cure
    camera = Camera(calibration=tmp_path / "camera.npz")
    Calibration(mount(degrees_down=57)).save(camera.calibration)
    assert equipment.view_of_toes(camera).result == "ok"


def test_a_view_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken, udp() as verdicts:
        options = {
            "view.enabled": True,
            "view.listen": f"127.0.0.1:{taken.getsockname()[1]}",
            "network.send_to": f"127.0.0.1:{verdicts.getsockname()[1]}",
        }
        assert "the view cannot" in equipment.ports(load_settings(None, QUIET | options)).found


def test_the_command_fails_on_a_port_in_use(cli):
    with udp() as taken:
        listen = f"127.0.0.1:{taken.getsockname()[1]}"
        done = cli("doctor", "--listen", listen, "--camera", "none", "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["fit"]) == (1, False)
    found = {each["check"]: each for each in report["findings"]}
    assert "in use" in found["ports"]["found"] + found["ports"]["cure"]
    assert found["feed"]["found"] == "not checked"
    assert found.keys() >= {"priority", "memory", "jitter", "governor", "disk", "calibration"}
