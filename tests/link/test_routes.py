"""One real walk gives the same landings by every route."""

import select
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
import pytest

from bridge.labfiles import read_walk
from bridge.labfiles.motion import belt_travel
from bridge.wire.layouts import Valid
from bridge.wire.messages import OPTIONAL_BODY_FIELDS
from firmware_sim.faulty_link import Faults
from firmware_sim.mvn_stream import MvnStream
from firmware_sim.walks import in_ground_frame, with_full_body
from tests.link.link_figures import landing_errors, link_faults
from tests.link.octave import needs_octave, octave
from tests.link.routes import answers, free_port, sent_as_osc, sent_by_xsens_side, sent_directly
from tests.loop.rig import Rig, udp
from tripcore import Walk

SAMPLES = 1200
BOTH = Valid.LEFT | Valid.RIGHT


@pytest.fixture(scope="module")
def walk(data):
    whole = with_full_body(read_walk(data / "walks/vanderzee_p10_trial3.npz"))
    names = ("t", "left_ankle", "right_ankle", "belt_velocity", *OPTIONAL_BODY_FIELDS)
    start = Walk(**{name: getattr(whole, name)[:SAMPLES] for name in names})
    return replace(start, t=start.t.round(3))  # MVN counts whole milliseconds


def landings_in(verdicts):
    """A row for each sample: both landings from its first verdict, NaN where there is none."""
    first = {verdict.time: verdict for verdict in reversed(verdicts) if verdict.valid}
    assert len(first) == SAMPLES
    rows = [first[time] for time in sorted(first)]
    landings = np.array([[v.left_landing, v.right_landing] for v in rows])
    landings[[int(v.valid) & BOTH != BOTH for v in rows]] = np.nan
    return landings


def landings_by(stream, **options):
    return landings_in([verdict for _, verdict in answers(stream, **options)])


@pytest.fixture(scope="module")
def native(walk):
    landings = landings_by(sent_directly(walk))
    assert np.isfinite(landings).mean() > 0.9
    return landings


@pytest.mark.parametrize(
    "stream",
    [MvnStream(), MvnStream(euler=True), MvnStream(gloves=True, items_per_datagram=20)],
    ids=["quaternions", "euler", "split with gloves"],
)
def test_mvn(walk, native, stream):
    np.testing.assert_allclose(landings_by(sent_directly(walk, stream)), native, atol=1e-4)


def test_an_mvn_avatar_that_travels(walk, native):
    travelling = landings_by(sent_directly(in_ground_frame(walk), MvnStream()))
    apart = travelling[..., :2] - belt_travel(walk)[:, None] - native[..., :2]
    # Only the estimates of the belt differ: none here, and about 0.71 m/s there.
    assert np.mean(np.linalg.norm(apart[300:], axis=-1)) < 0.01


def test_osc(walk, native):
    np.testing.assert_allclose(landings_by(sent_as_osc(walk)), native, atol=1e-4)


def test_the_split(walk, native):
    split = landings_by(sent_by_xsens_side(walk), gait__predictor="remote")
    np.testing.assert_allclose(split, native, atol=1e-9)


CLIENT = """
rows = reshape(fread(fopen('walk.bin'), Inf, 'double'), 28, [])';
client = TripcoreClient('127.0.0.1', {port}, {local_port});
client.answer_wait = 60;
result = zeros(size(rows, 1), 7);
for i = 1:size(rows, 1)
    r = rows(i, :);
    feet = tripcore_pack_feet(i, r(1), r(2:4), r(5:7));
    v = client.exchange(tripcore_pack_long_feet(feet, r(8:10), r(11:13), r(14:17), r(18:21), ...
                                                r(22:24), r(25:28)));
    result(i, :) = [v.valid; v.left_landing; v.right_landing];
end
"""


@needs_octave
def test_octave(walk, native, tmp_path):
    names = ("t", "left_ankle", "right_ankle", *OPTIONAL_BODY_FIELDS)
    np.column_stack([getattr(walk, name) for name in names]).tofile(tmp_path / "walk.bin")
    with ExitStack() as closer, ThreadPoolExecutor() as pool:
        # Its datagrams wait here unchanged until they are due on the test's clock.
        relay, local_port = closer.enter_context(udp()), free_port()
        rig = Rig(closer, camera__source="none", network__send_to=f"127.0.0.1:{local_port}")
        code = CLIENT.format(port=relay.getsockname()[1], local_port=local_port)
        client = pool.submit(octave, tmp_path, code)
        for t in walk.t:
            while not select.select([relay], [], [], 0.1)[0]:
                assert not client.done(), client.result()
            while rig.loop.wake_at < rig.now + t:
                rig.turn(max(rig.loop.wake_at, rig.now))
            rig.send(relay.recv(512))
            rig.turn(rig.now + t)
        rows = np.array(client.result()[0])
    # The client gives nothing for a verdict that a busy machine held up.
    given = rows[:, 0].astype(int) & BOTH == BOTH
    assert given.mean() > 0.8
    np.testing.assert_allclose(rows[given, 1:].reshape(-1, 2, 3), native[given], atol=1e-9)


@pytest.mark.parametrize("route", ["native", "split"])
def test_loss_and_jitter_add_under_a_fifth_to_the_landing_error(walk, route):
    stream = sent_directly(walk) if route == "native" else sent_by_xsens_side(walk)
    options = {"gait__predictor": "remote"} if route == "split" else {}
    faulty = answers(stream, Faults(loss=0.1, jitter=0.02, duplicates=0.05), **options)
    clean_error = landing_errors(walk, answers(sent_directly(walk))).mean()
    assert clean_error < 0.04
    assert landing_errors(walk, faulty).mean() < 1.2 * clean_error
    assert np.mean(link_faults(faulty)) < 0.02


def test_bursts_reordering_and_drift_leave_no_lasting_delay(walk):
    faults = Faults(delay=0.01, reordering=0.05, bursts=0.005, hold=0.3, drift=0.002)
    given = answers(sent_directly(walk), faults)
    lags = np.array([left / (1 + faults.drift) - verdict.time for left, verdict in given[60:]])
    assert np.median(lags[-300:]) < 0.03
    assert (lags > 0.21).any()
    assert all(np.array(link_faults(given))[lags > 0.21])
