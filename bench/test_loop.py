"""Datagram to verdict through `tripcore run`, paced at 60 Hz, beside a bare echo paced alike.

The two are asked in turn within every period, so both have slept as long and are as cold. The
controller is walking with a camera. The echo is a C loop with the same real-time settings.
"""

import statistics
import struct
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from bridge.wire.messages import unpack
from firmware_sim.mvn_stream import MvnStream
from firmware_sim.walks import generated_walk
from firmware_sim.xsens_computer import datagrams, samples
from tests.loop.rig import PERIOD, udp
from tests.loop.running import Running

WARM_UP, SECONDS = 1.5, 2.5
TARGET, GATE = 0.5, 0.25  # our speed over the echo's


@pytest.fixture(scope="module")
def echo_program(tmp_path_factory):
    program = tmp_path_factory.mktemp("echo") / "echo"
    subprocess.run(["cc", "-O2", Path(__file__).with_name("echo.c"), "-o", program], check=True)
    return program


def round_trip(client, datagram, address, is_answer, due):
    time.sleep(max(0, due - time.monotonic()))
    start = time.perf_counter()
    client.sendto(datagram, address)
    while True:
        reply = client.recv(4096)
        seconds = time.perf_counter() - start
        if is_answer(reply):
            return seconds, reply


def beside_echo(benchmark, echo_program, run, address, feed, *, warm_up, target, gate):
    """Send `feed`, pairs of time and datagram, to `address`. Returns the timed verdicts."""
    ours, theirs, verdicts = [], [], []
    with ExitStack() as closer:
        client, mirror = closer.enter_context(udp()), closer.enter_context(udp(timeout=None))
        echo = closer.enter_context(subprocess.Popen([echo_program], stdin=mirror))
        closer.callback(echo.kill)
        start = time.monotonic()
        for t, datagram in feed:
            if time.monotonic() > start + t + PERIOD / 4:
                continue  # after a stall, one verdict a slot would never let this client catch up
            seconds, reply = round_trip(
                run.socket, datagram, address,
                lambda reply, t=t: abs(struct.unpack_from("<d", reply, 24)[0] - t) < 0.002,
                start + t,
            )  # fmt: skip
            due = start + t + PERIOD / 2
            echoed, _ = round_trip(client, datagram, mirror.getsockname(), datagram.__eq__, due)
            if t >= warm_up:
                ours.append(seconds)
                theirs.append(echoed)
                verdicts.append(reply)
    median, peer_median = statistics.median(ours), statistics.median(theirs)
    ratio = peer_median / median
    benchmark.extra_info.update(
        peer="bare UDP echo in C", seconds=median, peer_seconds=peer_median, ratio=ratio,
        target=target, gate=gate, latencies=ours, peer_latencies=theirs,
    )  # fmt: skip
    benchmark.pedantic(statistics.median, [ours])  # the plugin keeps only what it has run
    assert ratio >= gate, f"{1 / ratio:.2g} times the echo's time, and the gate is {1 / gate:.2g}"
    return [unpack(reply) for reply in verdicts]


@pytest.mark.parametrize("mvn", [None, MvnStream()], ids=["native", "mvn"])
def test_datagram_to_verdict(benchmark, echo_program, mvn):
    walk = generated_walk(WARM_UP + SECONDS)
    feed = [(t, *datagrams(n, t, sample, mvn)) for n, (t, sample) in enumerate(samples(walk))]
    with ExitStack() as closer:
        run = Running(closer, "run", "--camera", "sim")
        run.verdict(lambda verdict: verdict.children and not verdict.children_down)
        verdicts = beside_echo(
            benchmark,
            echo_program,
            run,
            run.address,
            feed,
            warm_up=WARM_UP,
            target=TARGET,
            gate=GATE,
        )
    assert any(verdict.level for verdict in verdicts), "the controller never had anything to check"
