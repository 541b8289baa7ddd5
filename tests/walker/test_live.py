import json
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from bridge.floor.adapter import profile_to_load
from bridge.floor.datagrams import pack_samples
from bridge.floor.live import LiveFloor
from bridge.pacing import sleep_until
from bridge.settings import load_settings
from firmware_sim.floor.stream import play
from firmware_sim.walks import generated_walk
from firmware_sim.xsens_computer import datagrams as feet_datagrams
from firmware_sim.xsens_computer import samples
from tests.loop.running import Running
from tests.loop.waiting import until
from tests.walker.floors import floor_gallery, heel_strikes, record, route
from tripcore import Controller, InputError
from tripcore.walker.evidence import Match
from tripcore.walker.gallery import Gallery

ANY_PORT = {"floor.listen": "127.0.0.1:0"}


@pytest.fixture
def send(closer):
    """Deliver one datagram to a live floor, and return its news."""
    floor = closer.enter_context(closing(LiveFloor(load_settings(None, ANY_PORT), floor_gallery())))

    def deliver(datagram, sender="127.0.0.1"):
        with socket.socket(type=socket.SOCK_DGRAM) as out:
            out.bind((sender, 0))
            out.sendto(datagram, floor.address)
        return floor.receive()

    deliver.floor = floor
    return deliver


def datagrams(person):
    signal = record(route(person))
    return [pack_samples(at, signal[at : at + 20]) for at in range(0, len(signal), 20)]


def test_loss_repeats_byte_order_and_a_restarted_sender(send):
    stream = datagrams(1)
    swapped = [np.frombuffer(each, "<f8").astype(">f8").tobytes() for each in stream]
    for walk in (stream[:20] + stream[18:30] + stream[31:], swapped):
        news = [each for datagram in walk for each in send(datagram)]
        assert 11 <= len(news) <= 17 and news[-1].match.name == "B"


def test_steps_are_timed_by_the_promptest_datagrams_even_after_a_restart(send, monkeypatch):
    clock = SimpleNamespace()
    monkeypatch.setattr("bridge.floor.live.time", SimpleNamespace(monotonic=lambda: clock.now))
    for start in (1000, 1100):
        struck = []
        for number, datagram in enumerate(datagrams(1), 1):
            clock.now = start + 0.2 * number + 0.15 * bool(number % 3)  # two in three are late
            struck += [each.struck - start for each in send(datagram)]
        errors = [min(abs(t - step.time) for step in route(1)) for t in struck if t > 1]
        assert len(errors) > 10 and max(errors) < 0.04


@pytest.mark.parametrize(
    ("datagram", "sender", "cause"),
    [
        (b"", "127.0.0.1", "start with 7310"),
        (b"7310,1,0", "127.0.0.1", "start with 7310"),
        (pack_samples(0, np.zeros(63)), "127.0.0.1", "x_stripes"),
        (pack_samples(np.nan, np.zeros(64)), "127.0.0.1", "count the samples"),
        (pack_samples(0, np.zeros(64)), "127.0.0.2", "floor.peer"),
    ],
)
def test_bad_datagrams_are_counted_and_told_once(send, monkeypatch, datagram, sender, cause):
    told = []
    monkeypatch.setattr("bridge.logs.log.warning", lambda _, message: told.append(message))
    assert send(datagram, sender) == send(datagram, sender) == []
    assert (send.floor.dropped, send.floor.working) == (2, False)
    assert len(told) == 1 and cause in told[0]


def test_a_gallery_from_another_sensor_is_refused():
    with pytest.raises(InputError, match="'plate' sensor"):
        LiveFloor(load_settings(None, ANY_PORT), Gallery("plate"))


@pytest.mark.parametrize(
    ("name", "confidence", "profile"),
    [
        ("B", 0.99, 2),
        ("C", 0.99, 0),  # enrolled, with no profile
        (None, 0.01, 0),
        ("B", 0.9, None),
        (None, 0.3, None),
    ],
)
def test_a_profile_is_loaded_only_when_sure(name, confidence, profile):
    assert profile_to_load(Match("B", name, confidence, 0, 10), ["A", "B"]) == profile


def test_the_wearers_profile_is_loaded_and_not_a_passer_bys(closer, tmp_path):
    floor_gallery().save(tmp_path / "gallery.npz")
    Controller().profile().save(tmp_path / "gait.npz")
    (tmp_path / "run.toml").write_text(
        "[floor]\ngallery = 'gallery.npz'\nlisten = '127.0.0.1:0'\n"
        "[profiles]\nB = 'gait.npz'\nA = 'gait.npz'\n"
    )
    run = Running(closer, "run", "--config", tmp_path / "run.toml", "--camera", "none")
    floor = "127.0.0.1", int(run.said(r"listening to the floor on [\d.]+:(\d+)")[1])
    play(record(route(1)), floor, 5000)  # B crosses alone
    walk = generated_walk(60, 1.2)
    signal, start = record(route(0, strikes=heel_strikes(walk))), time.monotonic()
    for number, (t, sample) in enumerate(samples(walk)):
        sleep_until(start + t)
        run.socket.sendto(*feet_datagrams(number, t, sample), run.address)
        if number and number % 6 == 0:
            first = 10 * (number // 6 - 1)
            run.socket.sendto(pack_samples(first, signal[first : first + 10]), floor)
        if "gait profile" in run.log:
            break
    assert re.findall(r"(\w+) is .*: gait profile (\d)", run.log) == [("A", "2")]
    run.verdict(lambda verdict: verdict.walker == 2)
    run.stop()


def test_identify_follows_the_live_floor_until_ctrl_c(closer, tmp_path):
    floor_gallery().save(tmp_path / "gallery.npz")
    output = tmp_path / "output"
    arguments = ["identify", tmp_path / "gallery.npz", "--listen", "127.0.0.1:0", "--json"]
    process = closer.enter_context(
        subprocess.Popen(
            [sys.executable, "-m", "tripcore_cli", *arguments],
            stdout=closer.enter_context(output.open("w")),
            stderr=subprocess.PIPE,
            text=True,
        )
    )
    closer.callback(process.kill)
    floor = "127.0.0.1", int(re.search(r":(\d+)$", process.stderr.readline())[1])
    until(lambda: '"name": "C"' in output.read_text(), lambda: play(record(route(2)), floor, 5000))
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0
    assert {"time", "track", "cell", "confidence"} < set(
        json.loads(output.read_text().split("\n")[0])
    )
