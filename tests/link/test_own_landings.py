"""A lab that predicts for itself sends feet and landing spots, and gets the published check."""

from contextlib import ExitStack

import numpy as np
import pytest

from bridge.labfiles.motion import belt_travel
from bridge.wire.layouts import LANDINGS
from bridge.wire.messages import pack, unpack
from firmware_sim.landings import true_landings
from firmware_sim.scene import Box
from firmware_sim.walks import generated_walk
from tests.loop.rig import Rig, Wearer
from tripcore import Level

WALK = generated_walk(9)
TRUTH, TRAVEL = true_landings(WALK), belt_travel(WALK)
TARGET = TRUTH[TRUTH["time"] > 6][0]


def with_true_landings(datagram):
    feet = vars(unpack(datagram))
    t, travel = feet["time"], np.append(TRAVEL[int(feet["sequence"])], 0)
    for foot, side in enumerate(("left", "right")):
        landing = TRUTH[(TRUTH["foot"] == foot) & (TRUTH["time"] > t)][0]
        feet[f"{side}_state"] = 1 if landing["time"] - t < 0.45 else 2
        feet[f"{side}_landing"] = landing["spot"] - travel
    return pack(LANDINGS, **feet)


@pytest.mark.parametrize(("aside", "level"), [(0, Level.TRIP), (0.6, Level.CLEAR)])
def test_a_box_under_the_landing_spot_is_a_trip_with_no_advice(aside, level):
    x, y, _ = TARGET["spot"]
    with ExitStack() as closer:
        rig = Rig(closer, gait__predictor="remote")
        wearer = Wearer(rig, WALK, [Box(x, y + aside, 0.2, 0.2, 0.1)])
        for _ in WALK.t[WALK.t < TARGET["time"] - 0.2]:
            (message,) = map(with_true_landings, wearer.next_datagrams())
            verdict = rig.tick(message)
    assert verdict.level == level
    assert verdict.left_landing == pytest.approx(unpack(message).left_landing)
    assert not any(v.stop or any(v.left_advice + v.right_advice) for v in rig.verdicts)
