"""The planned step, and the free length from which firmware chooses one."""

import math

import numpy as np
import pytest

from tests.stepping.wearer import ARRIVED, Wearer, levels
from tripcore import Controller, InputError, Level, Reason


def standing_before(gap, wearer=None, **box):
    wearer = wearer or Wearer()
    wearer.put(gap, **box)
    wearer.until_trigger(before=2)
    return wearer


def planned(wearer, length, clearance=0.05, foot=None, **more):
    number = wearer.controller.plan_step(foot or wearer.side(), length, 1.0, clearance, **more)
    verdict = wearer.tick()
    assert verdict.plan == number
    return verdict


def test_a_plan_is_judged_in_the_next_verdict_in_place_of_the_guess():
    wearer = standing_before(0.25)
    assert (wearer.verdicts[-1].level, wearer.verdicts[-1].plan) == (Level.CAUTION, 0)
    short = planned(wearer, 0.15)
    assert short.level == Level.CLEAR and not short.stop
    landing = getattr(short, wearer.side()).landing
    assert landing[0] - wearer.steps[ARRIVED].other[0] == pytest.approx(0.15, abs=0.01)
    assert planned(wearer, 0.3).level == Level.CAUTION
    assert planned(wearer, 0).level == Level.CLEAR
    wearer.controller.cancel_plan()
    assert (wearer.tick().level, wearer.verdicts[-1].plan) == (Level.CAUTION, 0)


def test_a_long_plan_meets_what_the_usual_step_would_not():
    wearer = standing_before(0.55)
    assert wearer.verdicts[-1].level == Level.CLEAR
    assert planned(wearer, 0.6).level == Level.CAUTION


def test_clearance_and_width_count():
    sill = standing_before(0.03, length=0.04, height=0.04)
    assert planned(sill, 0.5, clearance=0.03).level == Level.CAUTION
    assert planned(sill, 0.5, clearance=0.15).level == Level.CLEAR
    wearer = Wearer()
    outward = 1 if wearer.side() == "left" else -1
    standing_before(0.2, wearer, width=0.2, y=wearer.steps[ARRIVED].end[1] + 0.25 * outward)
    assert planned(wearer, 0.35).level == Level.CLEAR
    assert planned(wearer, 0.35, width=0.15 * outward).level == Level.CAUTION


def test_a_step_aside_is_checked_along_the_whole_shoe():
    wearer = Wearer(pattern="step-to")
    wearer.put(-0.16, length=0.08, width=0.1, y=0.36)
    wearer.until_trigger(before=2)
    assert planned(wearer, 0, foot="left", width=0.3).level == Level.CAUTION
    assert planned(wearer, 0, foot="right", width=-0.3).level == Level.CLEAR


def test_a_step_up_onto_nothing_is_not_clear():
    assert planned(standing_before(2), 0.35, rise=0.15).reasons & Reason.DROP


def test_a_plan_ends_when_its_foot_lands():
    wearer = standing_before(0.5)
    planned(wearer, 0.35)
    step = wearer.steps[ARRIVED]
    swing = wearer.until(step.lands - 0.2)
    assert levels(swing) == {Level.CLEAR} and {verdict.plan for verdict in swing} == {1}
    after = wearer.until(step.lands + 0.2)[-1]
    assert (after.plan, after.level) == (0, Level.CAUTION)


@pytest.mark.parametrize(
    ("box", "plan"),
    [
        ({"gap": 0.27}, {"length": 0.05}),
        (
            {"gap": -0.16, "length": 0.04, "width": 0.1, "height": 0.08},
            {"length": 0.35, "clearance": 0.25},
        ),
    ],
    ids=["longer", "lower"],
)
def test_what_the_foot_does_overrules_the_plan(box, plan):
    wearer = Wearer(swing=2.0)
    standing_before(wearer=wearer, y=wearer.steps[ARRIVED].end[1], **box)
    step = wearer.steps[ARRIVED]
    wearer.controller.plan_step(wearer.side(), duration=2.0, **{"clearance": 0.06, **plan})
    assert wearer.until_trigger().level == Level.CLEAR
    ankle = getattr(wearer.walk, f"{wearer.side()}_ankle")
    near = wearer.boxes[0].x - wearer.boxes[0].length / 2
    contact = wearer.walk.t[np.argmax(ankle[:, 0] + 0.17 > near)]
    assert step.lifts < contact < step.lands
    assert wearer.until(contact - 0.15)[-1].level >= Level.CAUTION


def test_a_plan_for_the_wrong_foot_hides_nothing_once_the_other_moves():
    wearer = Wearer(pattern="step-to")
    step = wearer.steps[ARRIVED]
    standing_before(0.2, wearer, width=0.1, y=step.end[1])
    assert planned(wearer, 0.35, foot=("right", "left")[step.foot]).level == Level.CLEAR
    verdict = wearer.until(step.lifts + 0.2)[-1]
    assert verdict.level >= Level.CAUTION and verdict.hazard.foot == wearer.side()


@pytest.mark.parametrize(
    "wrong",
    [
        {"foot": "both"}, {"length": 3}, {"length": math.nan}, {"length": "far"}, {"duration": 0},
        {"clearance": -0.01}, {"width": math.inf}, {"rise": 1},
    ],
    ids=str,
)  # fmt: skip
def test_a_step_that_no_leg_can_make_is_refused_and_the_guess_stays(wrong):
    wearer = standing_before(0.25)
    planned(wearer, 0.1)
    plan = {"foot": wearer.side(), "length": 0.1, "duration": 1, "clearance": 0.05}
    with pytest.raises(InputError, match=f"{next(iter(wrong))} must be"):
        wearer.controller.plan_step(**plan | wrong)
    assert (wearer.tick().level, wearer.verdicts[-1].plan) == (Level.CAUTION, 0)


@pytest.mark.parametrize("ankles", [False, True])
@pytest.mark.parametrize("height", [0.03, 0.3, -0.2])
@pytest.mark.parametrize("gap", [0.15, 0.6])
def test_every_length_up_to_the_free_one_is_clear(gap, height, ankles):
    wearer = standing_before(gap, Wearer(ankles=ankles), length=1.0, height=height)
    free = getattr(wearer.verdicts[-1], wearer.side()).free_length
    assert gap - 0.12 < free < gap + 0.05 * (height < 0)
    for length in np.linspace(0, free, 6):
        assert planned(wearer, length, 0.06).level == Level.CLEAR


def test_each_foot_has_its_own_free_length_of_a_metre_at_most():
    wearer = standing_before(0.3, Wearer(pattern="step-to"), width=0.1, y=0.14)
    assert wearer.verdicts[-1].left.free_length < 0.3 and wearer.verdicts[-1].right.free_length == 1


def test_a_foot_that_cannot_even_close_has_a_negative_free_length():
    wearer = Wearer()
    standing_before(-0.15, wearer, length=0.05, width=0.08, y=wearer.steps[ARRIVED].end[1])
    assert getattr(wearer.verdicts[-1], wearer.side()).free_length < -0.15


def test_the_free_length_is_nan_when_unknown():
    assert math.isnan(Controller().tick(0).left.free_length)
    wearer = Wearer()
    blind = wearer.until(1)[-1]
    assert Reason.UNSEEN_GROUND in blind.reasons and math.isnan(blind.right.free_length)
    assert wearer.until_trigger(before=2).left.free_length == 1
    assert math.isnan(wearer.controller.tick(wearer.t + 0.2).left.free_length)


def test_a_plan_given_while_its_foot_is_still_closing_is_for_its_next_step():
    wearer = Wearer(pattern="step-to", swing=2.2)
    closing = wearer.steps[ARRIVED - 1]
    wearer.put(0.65, length=0.1, width=0.1, y=closing.end[1])  # beyond the usual step
    wearer.until(closing.lands - 0.2)
    number = wearer.controller.plan_step(wearer.side(ARRIVED - 1), 0.75, 1, 0.05)
    verdict = wearer.tick()
    assert verdict.plan == number and verdict.level >= Level.CAUTION
