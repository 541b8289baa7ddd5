"""Datagram to verdict by OSC and by the two-computer split, paced at 60 Hz, beside a bare echo.

Each passes through one more process than the echo: the OSC adapter, or `tripcore xsens-side`.
The aim is twice the echo's time for each hop. The adapter has no real-time priority, so a busy
machine slows it severalfold, and its gate is wide.
"""

from contextlib import ExitStack

import pytest

from bench.test_loop import beside_echo, echo_program  # noqa: F401
from bridge.wire.layouts import Valid
from firmware_sim.evaluation import ankles_only
from firmware_sim.walks import generated_walk
from tests.link.routes import as_osc, free_port, sent_directly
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
    with ExitStack() as closer:
        run, address, translate = route(closer, tmp_path)
        walk = ankles_only(generated_walk(WARM_UP + SECONDS))
        (_, first), *feed = [(t, translate(feet)) for t, feet in sent_directly(walk)]
        while not run.verdict().valid:  # until the whole route is up
            run.socket.sendto(first, address)
        verdicts = beside_echo(
            benchmark, echo_program, run, address, feed, warm_up=WARM_UP, target=0.25, gate=gate
        )
    assert any(int(verdict.valid) & Valid.LEFT for verdict in verdicts), "nothing was predicted"
