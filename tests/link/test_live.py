"""Each feed against `tripcore run` itself, in real time."""

import threading
import time
from contextlib import closing

from pythonosc.osc_message import OscMessage

from bridge.wire.layouts import Valid
from firmware_sim.firmware import Firmware
from firmware_sim.mvn_stream import MvnStream
from firmware_sim.walks import generated_walk
from firmware_sim.xsens_computer import play
from tests.link.octave import needs_octave, octave
from tests.link.routes import as_osc, free_port, sent_directly
from tests.loop.rig import udp
from tests.loop.running import Running
from tests.loop.waiting import until
from tripcore import Level, Reason

WALK = generated_walk(60)


def in_background(closer, job):
    """Runs `job(stopping)` until the event that is returned is set, or the test ends."""
    stopping = threading.Event()
    thread = threading.Thread(target=job, args=[stopping])
    thread.start()
    closer.callback(thread.join)
    closer.callback(stopping.set)
    return stopping


def test_an_mvn_feed_that_dies_mid_stride_is_unknown_and_named(closer):
    firmware = closer.enter_context(closing(Firmware(accept_simulated=True)))
    run = Running(closer, "run", "--camera", "sim", send_to=firmware.address.port)
    dying = in_background(
        closer, lambda end: play(WALK, run.address, mvn=MvnStream(), go_on=lambda: not end.is_set())
    )
    until(lambda: (now := firmware.poll()).level == Level.CLEAR and now.verdict.left_swinging)
    dying.set()
    stale = until(lambda: (v := firmware.poll().verdict) and v.feed_age > 0.1 and v)
    assert stale.level == Level.UNKNOWN and int(stale.reasons) & Reason.FEED_STALE
    assert stale.time in WALK.t.round(3)
    run.said("no feet are arriving")


def test_osc_in_and_out(closer, tmp_path):
    rig, inward = closer.enter_context(udp()), ("127.0.0.1", free_port())
    settings = tmp_path / "lab.toml"
    settings.write_text(
        f'[osc]\nlisten = "127.0.0.1:{inward[1]}"\nsend_to = "127.0.0.1:{rig.getsockname()[1]}"'
    )
    run = Running(closer, "run", "--camera", "none", "--config", settings)
    stranger = closer.enter_context(udp("127.0.0.2"))

    def feed(stopping):
        for _, feet in sent_directly(WALK):
            if stopping.wait(1 / 60):
                return
            rig.sendto(as_osc(feet), inward)
            rig.sendto(as_osc(feet)[:-2], inward)
            stranger.sendto(as_osc(feet), inward)

    in_background(closer, feed)
    heard, deadline = {}, time.monotonic() + 60
    while not heard.keys() >= {"/tripcore/left/landing", "/tripcore/right/heel_strike"}:
        message = OscMessage(rig.recv(512))
        heard[message.address] = message.params
        assert time.monotonic() < deadline, run.log
    assert heard["/tripcore/level"] == [0] and heard["/tripcore/reasons"][0] & Reason.NO_CAMERA
    assert abs(heard["/tripcore/left/landing"][0]) < 2
    run.stop()
    assert run.log.count("cut short") == run.log.count("set --peer") == 1


CLIENT = """
client = TripcoreClient('127.0.0.1', {port}, {local_port});
client.accept_simulated = true;
started = tic;
do
    pause(0.01);
    t = toc(started);
    [left, right] = tripcore_example_feet(t);
    client.send(tripcore_pack_command(41, 1, -0.8, 0));
    verdict = client.step(t, left, right);
until verdict.level == 1 || t > 60
result.flowing = verdict;
client.plan(1, 0.3, 1, 0.05);
do
    pause(0.01);
    t = toc(started);
    [left, right] = tripcore_example_feet(t);
    verdict = client.step(t, left, right);
until verdict.plan == 1 || t > 70
result.planned = verdict;
client.accept_simulated = false;
result.simulated = client.step(toc(started), left + 1e-4, right);
client.accept_simulated = true;
pause(0.3);
result.paused = client.receive(toc(started));
clear client
tripcore_example(1, '127.0.0.1', {port}, {local_port});
"""


@needs_octave
def test_the_matlab_client_and_example(closer, tmp_path):
    local_port = free_port()
    run = Running(closer, "run", "--camera", "sim", send_to=local_port)
    result, printed = octave(tmp_path, CLIENT.format(port=run.address[1], local_port=local_port))
    flowing = result["flowing"]
    assert flowing["level"] == Level.CLEAR, run.log
    assert flowing["valid"] & Valid.LEFT and abs(flowing["left_landing"][1] - 0.1) < 0.1
    assert (flowing["command_number"], flowing["command_accepted"]) == (41, 1)
    assert flowing["belt_velocity"] == [-0.8, 0]
    assert result["simulated"]["level"] == result["paused"]["level"] == Level.UNKNOWN
    assert result["planned"]["plan"] == 1
    assert printed.count(" s  ") == 2
