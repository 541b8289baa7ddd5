"""Plans, confirmations and free lengths through the real loop."""

import math
from contextlib import ExitStack

import pytest
from pythonosc.osc_message_builder import build_msg

from bridge.osc.feet_in import FeetTranslator
from bridge.wire.layouts import Command, Valid
from bridge.wire.messages import pack_command, pack_plan
from bridge.wire.outcomes import Outcome
from firmware_sim.scene import Box
from firmware_sim.walks.stepped import stepped_walk
from tests.loop.rig import Rig, SplitRig, Wearer
from tests.stepping.wearer import EVEN
from tripcore import InputError, Level

BOX = Box(0.7, 0, 0.2, 1, 0.2)  # 0.43 m before the toes


@pytest.fixture(params=[Rig, SplitRig])
def wearer(request):
    with ExitStack() as closer:
        wearer = Wearer(request.param(closer), stepped_walk(EVEN, 2, rests={0: 5}).walk, [BOX])
        assert wearer.walk(1)[-1].level == Level.CAUTION
        yield wearer


def told(wearer, *messages):
    return wearer.rig.tick(*messages, *wearer.next_datagrams())


def test_a_plan_is_judged_named_and_ended(wearer):
    blind = told(wearer, pack_plan(7, "left", 0.2, 1, 0.05))
    assert (blind.plan, blind.level) == (7, Level.UNKNOWN)
    assert not int(blind.valid) & Valid.LEFT_FREE_LENGTH
    seen = told(wearer, pack_command(1, Command.CONFIRM_GROUND))
    assert (seen.plan, seen.level, seen.command_accepted) == (7, Level.CLEAR, 1)
    assert int(seen.valid) & Valid.RIGHT_FREE_LENGTH and 0.3 < seen.right_free_length < 0.43
    assert told(wearer, pack_plan(8, "left", 0.5, 1, 0.05)).level == Level.CAUTION
    assert told(wearer, pack_plan(9, None)).plan == 0


def test_a_plan_that_is_sent_on_after_its_landing_stays_ended(wearer):
    step = stepped_walk(EVEN, 2, rests={0: 5}).steps[0]
    plan = pack_plan(1, ("left", "right")[step.foot], 0.35, 1, 0.06)
    numbers = [told(wearer, plan).plan for _ in range(round(60 * (step.lands - 0.7)))]
    assert numbers[0] == numbers[-40] == 1 and numbers[-1] == 0


@pytest.mark.parametrize("plan", [(1, "left", 2, 1, 0.05), (0, "left", 0.2, 1, 0.05)])
def test_an_impossible_plan_is_refused_with_its_cause(plan):
    with ExitStack() as closer:
        wearer = Wearer(Rig(closer), stepped_walk(EVEN, 1).walk)
        wearer.walk(0.2)
        verdict = told(wearer, pack_plan(*plan))
    assert (verdict.plan, verdict.rejection) == (0, Outcome.IMPOSSIBLE_STEP)


def test_osc_gives_the_native_messages():
    def translated(address, *values):
        return FeetTranslator().translate(build_msg(f"/tripcore/{address}", values).dgram, 0)

    assert translated("plan", 3, 2, 0.25, 1, 0.125) == [pack_plan(3, "right", 0.25, 1, 0.125)]
    assert translated("plan", 4, 0) == [pack_plan(4, None)]
    assert translated("confirm_ground", 5) == [pack_command(5, Command.CONFIRM_GROUND)]
    for wrong in (
        ("plan", 1, 1, 0.3),
        ("plan", 1, 1, math.nan, 1, 0),
        ("confirm_ground", math.nan),
    ):
        with pytest.raises(InputError):
            translated(*wrong)
