"""Datagram to verdict by OSC and by the two-computer split, paced at 60 Hz, beside a bare echo.

Each passes through one more process than the echo: the OSC adapter, or `tripcore xsens-side`.
The aim is twice the echo's time for each hop. The adapter has no real-time priority, so a busy
machine slows it severalfold, and its gate is wide.
"""

import statistics
import struct
import subprocess
import time
from contextlib import ExitStack

import pytest

from bench.test_loop import echo_program, round_trip  # noqa: F401
from bridge.wire.layouts import Valid
from bridge.wire.messages import unpack
from firmware_sim.evaluation import ankles_only
from firmware_sim.walks import generated_walk
from tests.link.routes import as_osc, free_port, sent_directly
from tests.loop.rig import PERIOD, udp
from tests.loop.running import Running

WARM_UP, SECONDS = 1.0, 1.5


def by_osc(closer, folder):
    inward = "127.0.0.1", free_port()
    (folder / "lab.toml").write_text('[osc]\nlisten = "{}:{}"'.format(*inward))
    return (
        Running(closer, "run", "--camera", "none", "--config", folder / "lab.toml"),
        inward,
        as_osc,
    )


def by_split(closer, folder):
    main = Running(closer, "run", "--camera", "none", "--predictor", "remote")
    return main, Running(closer, "xsens-side", send_to=main.address[1]).address, bytes


@pytest.mark.parametrize(("route", "gate"), [(by_osc, 0.03), (by_split, 0.06)])
def test_datagram_to_verdict(benchmark, echo_program, tmp_path, route, gate):  # noqa: F811
    ours, theirs = [], []
    with ExitStack() as closer:
        run, address, translate = route(closer, tmp_path)
        client, mirror = closer.enter_context(udp()), closer.enter_context(udp(timeout=None))
        echo = closer.enter_context(subprocess.Popen([echo_program], stdin=mirror))
        closer.callback(echo.kill)
        feed = sent_directly(ankles_only(generated_walk(WARM_UP + SECONDS)))
        while not run.verdict().valid:  # until the whole route is up
            client.sendto(translate(feed[0][1]), address)
        start = time.monotonic()
        for t, feet in feed[1:]:
            datagram = translate(feet)
            seconds, reply = round_trip(
                run.socket, datagram, address,
                lambda reply, t=t: struct.unpack_from("<d", reply, 24)[0] == t, start + t,
            )  # fmt: skip
            due = start + t + PERIOD / 2
            echoed, _ = round_trip(client, datagram, mirror.getsockname(), datagram.__eq__, due)
            if t >= WARM_UP:
                ours.append(seconds)
                theirs.append(echoed)
    median, peer_median = statistics.median(ours), statistics.median(theirs)
    ratio = peer_median / median
    benchmark.extra_info.update(
        peer="bare UDP echo in C", seconds=median, peer_seconds=peer_median, ratio=ratio,
        target=0.25, gate=gate,
    )  # fmt: skip
    benchmark.pedantic(statistics.median, [ours])  # the plugin keeps only what it has run
    assert int(unpack(reply).valid) & Valid.LEFT, "nothing was predicted"
    assert ratio >= gate, f"{1 / ratio:.2g} times the echo's time, and the gate is {1 / gate:g}"
