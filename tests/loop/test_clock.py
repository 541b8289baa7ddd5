import numpy as np
import pytest

from bridge.loop.clock import SenderClock

STAMPS = np.arange(600) / 60


def mapped(stamps, arrivals):
    """Each sample's age on arrival, and the pace as judged then."""
    clock = SenderClock()
    rows = [(at - clock(stamp, at), clock.pace) for stamp, at in zip(stamps, arrivals, strict=True)]
    return np.transpose(rows)


@pytest.mark.parametrize("drift", [-1e-3, 0, 1e-3])
def test_jitter_is_taken_out_and_drift_is_followed(drift):
    taken = 5000 + STAMPS * (1 + drift)
    arrivals = np.maximum.accumulate(taken + np.random.default_rng(0).uniform(0, 0.03, 600))
    age, pace = mapped(STAMPS + 1e9, arrivals)
    error = np.abs(arrivals - age - taken)[60:]
    assert error.mean() < 0.003 and error.max() < 0.015  # arrivals are 0.015 and 0.03 off
    assert age.min() >= 0 and not pace.any()


def test_samples_from_a_backlog_keep_their_true_age():
    arrivals = np.where((STAMPS > 3) & (STAMPS < 5), 5, STAMPS)
    age, pace = mapped(STAMPS, arrivals)
    assert age == pytest.approx(arrivals - STAMPS, abs=1e-9)
    assert not pace.any()


@pytest.mark.parametrize(("stamp_jump", "pause"), [(0, 2), (-5, 2), (-5, 0), (3600, 0)])
def test_a_pause_a_restart_and_a_jump_are_got_over(stamp_jump, pause):
    later = STAMPS >= 5
    age, pace = mapped(STAMPS + stamp_jump * later, STAMPS + pause * later)
    assert age[300 + 40 :].max() < 1e-6 and not pace.any()


@pytest.mark.parametrize(
    ("speed", "verdict", "within"),
    [(1000, 1, 0.01), (10, 1, 0.05), (2, 1, 0.25), (1.5, 1, 0.5), (0.5, -1, 0.5), (0.05, -1, 1)],
)
def test_an_unpaced_sender_is_noticed_soon_and_for_as_long_as_it_lasts(speed, verdict, within):
    _, pace = mapped(STAMPS, STAMPS / speed)
    judged = pace[STAMPS / speed >= min(within, 9 / speed)]
    assert (judged == verdict).all()


@pytest.mark.parametrize(("scale", "verdict"), [(1000, 1), (60, 1), (0, -1), (0.9, 0), (1.1, 0)])
def test_stamps_that_are_not_seconds_are_noticed_and_rough_pacing_is_not(scale, verdict):
    _, pace = mapped(STAMPS * scale, STAMPS)
    assert (pace[15:] == verdict).all()


def test_a_sender_that_becomes_paced_is_believed_again():
    arrivals = np.cumsum(np.where(STAMPS < 5, 1 / 600, 1 / 60))
    _, pace = mapped(STAMPS, arrivals)
    assert pace[299] == 1 and not pace[360:].any()
