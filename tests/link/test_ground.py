"""The ground ahead on its way out: the native message, the receivers, OSC and the report."""

import json
from contextlib import ExitStack

import numpy as np
import pytest
from pythonosc.osc_message import OscMessage

from bridge.osc.feedback import Feedback
from bridge.wire.layouts import GROUND, VERDICT
from bridge.wire.messages import pack, unpack
from bridge.wire.receiver import Receiver
from firmware_sim.rooms import Stairs
from firmware_sim.walks.stepped import stepped_walk
from tests.link.octave import needs_octave, octave
from tests.loop.rig import Rig, Wearer, udp
from tests.recording.making import record
from tests.stepping.wearer import EVEN
from tripcore import Ground, Reason

STAIRS = Stairs(x=1, rise=0.15, run=0.3, count=4).boxes()
STANDING = stepped_walk(EVEN, 1, rests={0: 3}).walk
SIZES = {"distance": 0.5, "rise": 0.125, "run": 0.25, "slope": 0.5}


def test_the_loop_sends_it_beside_each_verdict_where_the_settings_ask():
    with ExitStack() as closer:
        listener = closer.enter_context(udp())
        rig = Rig(closer, network__ground_to=f"127.0.0.1:{listener.getsockname()[1]}")
        Wearer(rig, STANDING, STAIRS).walk(1)
        first, *_, last = [unpack(listener.recv(4096)) for _ in rig.verdicts]
    assert (last.sequence, last.time) == (rig.verdicts[-1].sequence, rig.verdicts[-1].time)
    assert (first.ground, last.ground) == (Ground.UNKNOWN, Ground.STAIRS_UP)
    assert (last.distance, last.rise, last.run) == pytest.approx((0.83, 0.15, 0.3), abs=0.025)


def test_the_report_lists_it(cli, tmp_path):
    path = record(tmp_path / "walk.mcap", STANDING, STAIRS, 2).path
    summary = cli("report", path, "--out", tmp_path / "page.html", "--json").stdout
    (stretch,) = json.loads(summary)["ground"]
    assert (stretch["kind"], stretch["rise"]) == ("STAIRS_UP", pytest.approx(0.15, abs=0.01))
    assert "stairs up" in (tmp_path / "page.html").read_text()


CASES = [(kind, 0, 0) for kind in Ground] + [(4, 0.2, 0), (4, 0, int(Reason.SIMULATED)), (9, 0, 0)]


def received(kind, age, reasons):
    receiver, ground = Receiver(), pack(GROUND, sequence=2, time=1 - age, ground=kind, **SIZES)
    receiver.update(0, [pack(VERDICT, sequence=1, time=1, reasons=reasons)])
    return receiver.update(0.01, [pack(VERDICT, sequence=2, time=1, reasons=reasons), ground])


def test_a_receiver_takes_only_fresh_real_ground_and_osc_passes_it_on():
    assert [received(*case).ground.kind for case in CASES] == [*Ground, 0, 0, 0]
    said = {m.address: m.params for m in map(OscMessage, Feedback().packets(received(4, 0, 0)))}
    assert said["/tripcore/ground"] == [4, *SIZES.values()]


@needs_octave
def test_matlab_reads_it_as_python_does(tmp_path):
    calls = [
        f"struct2cell(tripcore_unpack_ground([7309 1 2 {1 - age} {int(kind)} 0.5 0.125 0.25 0.5], "
        f"struct('sequence', 2, 'time', 1, 'reasons', {reasons})))'"
        for kind, age, reasons in CASES
    ]
    rows = octave(tmp_path, f"result = cell2mat([{'; '.join(calls)}]);")[0]
    np.testing.assert_equal(np.array(rows, float), [received(*case).ground for case in CASES])
