"""The ground before the toes at switch-on, and the two ways out."""

import numpy as np
import pytest

from tests.stepping.wearer import Wearer, levels
from tripcore import Controller, InputError, Level, Reason
from tripcore.pose.blind_ground import blind_ground
from tripcore.pose.calibration import mount
from tripcore.terrain.terrain_map import RAISED_STATE

CLOSING = blind_ground(mount()).closing_tilt


def switched_on(**how):
    return Wearer(8, {0: 4}, **how)


def test_it_is_unknown_until_someone_has_looked():
    wearer = switched_on()
    assert levels(wearer.until(2)) == {Level.UNKNOWN}
    assert Reason.UNSEEN_GROUND in wearer.verdicts[-1].reasons
    wearer.controller.confirm_ground()
    assert levels(wearer.until(wearer.steps[-1].lands)) == {Level.CLEAR}


def test_a_confirmation_erases_no_hazard_and_hides_no_later_one():
    for appears_at in (0, 2.5):
        wearer = switched_on()
        wearer.put(0.4, step=0, appears_at=appears_at)
        wearer.until(2)
        raised = wearer.controller.terrain.state == RAISED_STATE
        wearer.controller.confirm_ground()
        assert (wearer.controller.terrain.state[raised] == RAISED_STATE).all()
        assert wearer.until(3.4)[-1].level == Level.CAUTION


def test_a_confirmation_reaches_60_cm_and_acts_once():
    wearer = switched_on()
    wearer.until(1)
    terrain = wearer.controller.terrain
    before = terrain.state
    wearer.controller.confirm_ground()
    cells = (np.argwhere(terrain.state != before) + terrain.first + 0.5) * 0.02
    from_toes = np.hypot(cells[:, 0] - 0.18, np.abs(cells[:, 1]) - 0.11)
    assert 0.55 < from_toes.max() < 0.63
    wearer.controller.reset()
    assert levels(wearer.until(3)) == {Level.UNKNOWN}


def test_nothing_can_be_confirmed_before_the_feet_are_known():
    with pytest.raises(InputError, match="feet"):
        Controller().confirm_ground()


def test_the_blind_length_is_what_the_map_lacks():
    wearer = switched_on()
    wearer.until(1)
    terrain = wearer.controller.terrain
    seen = np.flatnonzero(terrain.state[:, 5 - terrain.first[1]])[0] + terrain.first[0]
    assert blind_ground(mount()).length == pytest.approx(seen * 0.02 - 0.19, abs=0.04)
    assert not blind_ground(mount()).is_closed and "cm" in str(blind_ground(mount()))
    assert blind_ground(mount(degrees_down=CLOSING)).is_closed
    assert "all the floor" in str(blind_ground(mount(degrees_down=-30)))


@pytest.mark.parametrize("ankles", [False, True])
@pytest.mark.parametrize("degrees", [CLOSING, 65])
def test_at_the_closing_tilt_the_first_step_is_checked(degrees, ankles):
    free = switched_on(degrees_down=degrees, ankles=ankles)
    free.until(1.2)
    assert levels(free.until(free.steps[-1].lands)) == {Level.CLEAR}
    for gap in (0.02, 0.1, 0.3):
        wearer = switched_on(degrees_down=degrees, ankles=ankles)
        wearer.put(gap, length=0.08, height=0.08, step=0)
        assert Level.CLEAR not in levels(wearer.until(3.9))
        assert gap < 0.1 or wearer.verdicts[-1].level == Level.CAUTION


@pytest.mark.parametrize("depth", [0.08, 0.2, 0.4])
def test_the_foot_of_a_drop_at_the_toes_is_not_the_floor(depth):
    wearer = switched_on(degrees_down=CLOSING)
    wearer.put(0.02, length=4, width=6, height=-depth, step=0)
    assert Level.CLEAR not in levels(wearer.until(3.9))
