"""Two loops, as on two computers, against one."""

import pytest

from bridge.wire.layouts import Command
from bridge.wire.messages import pack_command
from firmware_sim.live.course import lay_course
from firmware_sim.walks import generated_walk
from tests.gait.walks import winding
from tests.loop.rig import Rig, SplitRig, Wearer
from tripcore import Level

WALK = generated_walk(14, seed=4)


@pytest.mark.parametrize("walk", [WALK, winding(WALK)], ids=["straight", "winding"])
def test_the_split_gives_the_verdicts_of_one_computer(closer, walk):
    boxes = [obstacle.box for obstacle in lay_course(walk)]
    one, two = (Wearer(kind(closer), walk, boxes).walk(12) for kind in (Rig, SplitRig))
    assert {verdict.level for verdict in one} == set(Level)
    assert [verdict.level for verdict in one] == [verdict.level for verdict in two]
    for field in ("time", "left_landing", "right_landing", "left_advice", "right_advice"):
        for alone, split in zip(one, two, strict=True):
            assert getattr(split, field) == pytest.approx(getattr(alone, field), abs=1e-6)


@pytest.mark.parametrize("side", ["xsens", "main"])
def test_a_restart_of_either_side_is_got_over_within_two_strides(closer, side):
    rig = SplitRig(closer)
    wearer = Wearer(rig, WALK)
    assert wearer.walk(4)[-1].level == Level.CLEAR
    rig.wait(1)
    for _ in range(60):
        next(wearer.samples)
    assert rig.verdicts[-1].level == Level.UNKNOWN
    if side == "xsens":
        rig.start_xsens_side()
    else:
        rig.loop.inlet.socket.close()
        wearer.rig = SplitRig(closer, network__listen=rig.service.address)
        wearer.rig.xsens_side, wearer.rig.now = rig.xsens_side, rig.now
    assert {verdict.level for verdict in wearer.walk(5)[156:]} == {Level.CLEAR}


def test_a_command_reaches_both_sides(closer):
    rig = SplitRig(closer)
    rig.send(pack_command(9, Command.SET_BELT, -0.8, 0))
    verdict = Wearer(rig, WALK).walk(4)[-1]
    assert (verdict.command_number, verdict.command_accepted) == (9, 1)
    assert verdict.belt_velocity == (-0.8, 0) and verdict.level == Level.CLEAR
