"""Motion that cannot be predicted is `unknown`, and walking comes back after it."""

from dataclasses import replace

import numpy as np
import pytest

from bridge.labfiles import read_walk
from firmware_sim.strides import strides
from firmware_sim.walks import generated_walk
from tests.gait import walks
from tests.gait.forecasts import forecasts, overground
from tripcore import Reason, Walk


def running(speed, seconds=10):
    """A stride of 0.72 s, of which each foot is down for 38%."""
    t = np.arange(seconds * 60) / 60
    ankles = []
    for lane, offset in ((0.06, 0), (-0.06, 0.5)):
        stride, phase = np.divmod(t / 0.72 + offset, 1)
        done = np.clip((phase - 0.28) / 0.72, 0, 1)  # the ankle moves off before the toe does
        x = (stride - offset + (1 - np.cos(np.pi * done)) / 2) * 0.72 * speed
        ankles.append(np.column_stack([x, lane + 0 * t, 0.08 + 0.25 * np.sin(np.pi * done) ** 2]))
    return Walk(t, *ankles)


def backwards(walk):
    fields = {k: v[::-1] for k, v in vars(walk).items() if np.ndim(v) == 2}
    return replace(walk, **fields)


@pytest.mark.parametrize(
    "make",
    [
        lambda: running(2.2),
        lambda: running(3.5),
        lambda: backwards(overground(10, 0.6)),
        lambda: backwards(generated_walk(10, 0.6, treadmill=False)),
    ],
    ids=["jog", "run", "backwards", "backwards with shoes"],
)
def test_it_is_unknown(make):
    found = forecasts(make())[120:]
    assert (found["reasons"] == Reason.GAIT_UNPREDICTABLE).all() and not found["count"].any()


def test_one_hop_is_unknown_only_briefly():
    walk = overground()
    stride = strides(walk.t, walk.left_ankle)[5]
    leap = np.interp(np.arange(len(walk.t)), np.add(stride.start, [12, 19]), [0, 0.25])
    hopped = walks.mapped(walk, lambda at: at + np.outer(leap, [1, 0, 0]))
    assert 0.3 < (forecasts(hopped)["reasons"] == Reason.GAIT_UNPREDICTABLE).sum() / 60 < 0.6


def test_recorded_brisk_walks_are_never_running_even_when_hurried(data):
    for path in [*data.glob("walks/schreiber*C5.npz"), *data.glob("walks/camargo*.npz")]:
        hurried = walks.scaled(read_walk(path), time=0.85)
        assert not (forecasts(hurried)["reasons"] & Reason.GAIT_UNPREDICTABLE).any(), path.name
