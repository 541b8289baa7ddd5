"""The slot logic, on a clock of the test's own."""

import numpy as np
import pytest

from bridge.loop.durations import Durations
from bridge.loop.slots import Slots

PERIOD = 1 / 60


def verdict_times(arrivals, seconds):
    """Wake as the loop does: for each arrival, and at each deadline."""
    slots, times, waiting = Slots(), [0.0], list(arrivals)[::-1]
    assert slots(0.0, False)
    while times[-1] < seconds:
        arrived = bool(waiting) and waiting[-1] <= slots.deadline
        now = waiting.pop() if arrived else slots.deadline
        if slots(now, arrived):
            times.append(now)
    assert slots.missed == 0
    return np.array(times)


def test_with_no_feed_verdicts_leave_on_absolute_deadlines_however_late_each_waking_is():
    slots = Slots()
    assert slots(1000.0, False)
    for _ in range(6000):
        assert not slots(slots.deadline - 1e-4, False)
        assert slots(slots.deadline + 0.004, False)
    assert slots.deadline == pytest.approx(1000 + 6001 * PERIOD, abs=1e-6)
    assert slots.missed == 0


@pytest.mark.parametrize("phase", np.linspace(0, PERIOD, 7))
@pytest.mark.parametrize("rate", [59.5, 60, 60.5])
def test_a_60_hz_stream_is_answered_at_once_and_only_once(phase, rate):
    jitter = np.random.default_rng(1).uniform(-0.003, 0.003, 1200)
    arrivals = 1 + phase + np.arange(1200) / rate + jitter
    times = verdict_times(arrivals, 25)
    assert times[(times >= arrivals[0]) & (times <= arrivals[-1])].tolist() == arrivals.tolist()


def test_the_slots_follow_a_stream_whose_phase_jumps():
    arrivals = 1 + np.arange(600) * PERIOD + np.where(np.arange(600) < 300, 0, PERIOD / 2)
    arrivals += np.random.default_rng(2).uniform(-0.001, 0.001, 600)
    assert np.isin(arrivals[330:], verdict_times(arrivals, 12)).all()


@pytest.mark.parametrize("rate", [3, 20, 30, 50, 55, 65, 100, 120, 240, 1000])
def test_other_streams_leave_the_rate_at_60(rate):
    times = verdict_times(0.1 + np.arange(20 * rate) / rate, 20)
    assert len(times) == pytest.approx(1200, rel=0.01)
    assert np.diff(times).max() <= 2.02 * PERIOD


def test_a_lost_sample_costs_no_verdict_and_the_next_is_answered_at_once():
    arrivals = np.delete(1 + np.arange(100) * PERIOD, 50)
    times = verdict_times(arrivals, 3)
    assert np.isin(arrivals, times).all()
    assert np.sum((times >= arrivals[0]) & (times <= arrivals[-1])) == 100


def test_a_stall_is_counted_and_not_made_up_for_in_a_burst():
    slots = Slots()
    slots(0.0, False)
    assert slots(30.5 * PERIOD, False)
    assert not slots(30.6 * PERIOD, False)
    assert slots.missed == 29


def test_quantiles_are_within_a_bin_and_the_worst_is_exact():
    durations, values = Durations(), np.random.default_rng(3).lognormal(-10, 1.5, 5000)
    assert durations.summary() == {"median": 0, "p99": 0, "worst": 0}
    for value in [*values, 0, 1e6]:
        durations(value)
    assert durations.quantile(0.5) == pytest.approx(np.quantile(values, 0.5), rel=0.04)
    assert durations.quantile(0.99) == pytest.approx(np.quantile(values, 0.99), rel=0.06)
    assert durations.worst == 1e6
