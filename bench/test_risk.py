"""The foot sweep beside NumPy slices, and a whole assessment on an empty and a cluttered floor."""

import numpy as np
import pytest

from tests.risk import situations
from tests.risk.situations import FIRST, LANE
from tripcore.risk.monitor import Monitor
from tripcore.risk.playback import Situation

REPEATS = 200
IN_THE_WAY = (0.6, 0.8, 0.0, 0.2, 0.1)
CLUTTER = [
    (x, x + 0.12, y, y + 0.12, 0.04 + 0.02 * (i % 4))
    for i, (x, y) in enumerate((x, y) for x in np.arange(0.9, 2.8, 0.6) for y in (-0.4, -0.06, 0.3))
]


def numpy_slices(tops, swing):
    """Which of the 32 foot boxes meet a column. Their cells are worked out beforehand."""
    ankle = swing["origin"] + swing["path"].T - [0, 0, 0.08]
    low = np.floor((ankle[:, :2] + [-0.06, -0.05]) * 50).astype(int) - FIRST
    high = np.ceil((ankle[:, :2] + [0.19, 0.05]) * 50).astype(int) - FIRST
    boxes = [
        (slice(i, k), slice(j, m), sole)
        for (i, j), (k, m), sole in zip(low.tolist(), high.tolist(), ankle[:, 2], strict=True)
    ]
    return lambda: [tops[rows, columns].max() > sole for rows, columns, sole in boxes]


@pytest.mark.parametrize(
    ("box", "met"),
    [(IN_THE_WAY, True), ((0.6, 0.8, LANE + 0.2, 0.5, 0.1), False)],
    ids=["hit", "miss"],
)
def test_foot_sweep(beside, box, met):
    forecast, tops, monitor = situations.walking(), situations.floor(box), Monitor()
    scene = Situation(forecast, tops, FIRST)
    peer = numpy_slices(tops.astype(np.float32), forecast["swings"][0])
    assert any(peer()) == met
    assert scene.sweep(monitor)["probability"] == pytest.approx(float(met), abs=0.01)
    beside(
        lambda: scene.sweep(monitor, REPEATS), peer,
        peer_name="NumPy slices", target=20, gate=13, repeats=REPEATS,
    )  # fmt: skip


@pytest.mark.parametrize(
    ("boxes", "level", "gate"), [([], 1, 40), (CLUTTER, 3, 7)], ids=["empty", "cluttered"]
)
def test_risk_and_advice(beside, boxes, level, gate):
    """The peer only sweeps the three swings: it gives no probability and no advice."""
    forecast, tops, monitor = situations.walking(0.1), situations.floor(*boxes), Monitor()
    scene = Situation(forecast, tops, FIRST)
    peers = [numpy_slices(tops.astype(np.float32), swing) for swing in forecast["swings"]]
    assert scene.assess(monitor, 0)["level"] == level
    assert any(peers[0]()) == bool(boxes)
    beside(
        lambda: scene.assess(monitor, 0, 0, REPEATS), lambda: [peer() for peer in peers],
        peer_name="NumPy slices, sweep alone", target=10, gate=gate, repeats=REPEATS,
    )  # fmt: skip
