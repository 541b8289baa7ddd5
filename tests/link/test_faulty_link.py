import socket

import numpy as np
import pytest

from bridge.wire.messages import unpack
from firmware_sim.faulty_link import Faults, FaultyLink
from firmware_sim.walks import generated_walk
from firmware_sim.xsens_computer import play
from tripcore import InputError

COUNT = 5000


def carried(seed=0, **faults):
    """When each datagram that arrived was sent, and when it arrived."""
    stream = ((i / 60, i.to_bytes(4, "big")) for i in range(COUNT))
    arrivals = FaultyLink(Faults(**faults), seed).carry(stream)
    sent, arrived = np.array([(int.from_bytes(d, "big") / 60, t) for t, d in arrivals]).T
    assert (np.diff(arrived) >= 0).all()
    return sent, arrived


def test_no_faults():
    sent, arrived = carried()
    assert len(sent) == COUNT and (sent == arrived).all()


def test_loss_and_duplicates():
    assert len(carried(loss=0.1)[0]) == pytest.approx(0.9 * COUNT, rel=0.02)
    assert len(carried(duplicates=0.2)[0]) == pytest.approx(1.2 * COUNT, rel=0.02)


def test_delay_jitter_and_drift():
    sent, arrived = carried(delay=0.03, jitter=0.02)
    np.testing.assert_allclose(np.quantile(arrived - sent, [0, 0.5, 1]), [0.03, 0.04, 0.05], 0.02)
    sent, arrived = carried(drift=1e-3)
    np.testing.assert_allclose(arrived, 1.001 * sent)


def test_reordering_changes_the_order_and_bursts_keep_it():
    assert np.mean(np.diff(carried(reordering=0.05)[0]) < 0) == pytest.approx(0.05, abs=0.015)
    sent, arrived = carried(bursts=0.01, hold=0.19)
    assert (np.diff(sent) > 0).all()
    assert np.unique(arrived, return_counts=True)[1].max() == 12


def test_a_seed_repeats():
    first, again, other = (carried(seed, loss=0.1, jitter=0.02)[1] for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


@pytest.mark.parametrize("name", ["loss", "jitter", "drift"])
def test_an_impossible_fault_is_named(name):
    with pytest.raises(InputError, match=name):
        Faults(**{name: -2})


def test_the_xsens_computer_sends_bent_samples_skips_gaps_and_stops_when_told():
    walk, turns = generated_walk(1.0), iter(range(9, -1, -1))
    walk.left_ankle[3] = np.nan

    def lift(t, sample):
        return sample | {"right_ankle": sample["right_ankle"] + np.array([0, 0, t])}

    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        play(walk, listener.getsockname(), bend=lift, go_on=lambda: next(turns) > 0)
        listener.settimeout(0.05)
        feet = [unpack(listener.recv(512)) for _ in range(8)]
        with pytest.raises(TimeoutError):
            listener.recv(512)
    assert [f.sequence for f in feet] == [0, 1, 2, 4, 5, 6, 7, 8]
    assert (feet[-1].time, feet[-1].has) == (walk.t[8], 15)
    assert feet[-1].right_ankle[2] == walk.right_ankle[8, 2] + walk.t[8]
