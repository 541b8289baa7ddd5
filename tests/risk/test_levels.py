import numpy as np
import pytest

from tests.risk.situations import (
    LANE,
    advice_of,
    assessed,
    floor,
    situation,
    walked,
    walking,
)
from tripcore import InputError, Level, Reason
from tripcore.codes import BODY_FAULTS, GROUND_FAULTS
from tripcore.risk.monitor import Monitor
from tripcore.risk.playback import Situation

BOX = (0.5, 0.6, 0.0, 0.2, 0.05)


def test_empty_floor_is_clear():
    found = assessed(reasons=Reason.SIMULATED)
    assert (found["level"], found["reasons"]) == (Level.CLEAR, Reason.SIMULATED)
    assert found["risk"] == [0, 0] and found["hazard"]["probability"] == 0


@pytest.mark.parametrize("fault", BODY_FAULTS)
def test_a_body_fault_is_unknown_whatever_else_holds(fault):
    scene, monitor = situation(BOX, t=-0.05), Monitor()
    assert advice_of(scene.assess(monitor, 0, ticks=10)).any()
    found = scene.assess(monitor, 0.17, fault)
    assert found["level"] == Level.UNKNOWN
    assert not advice_of(found).any() and not found["stop"]
    assert situation().assess(monitor, 0.19)["level"] == Level.CLEAR  # nothing old comes back


@pytest.mark.parametrize("fault", GROUND_FAULTS)
def test_a_ground_fault_is_unknown_unless_a_hazard_is_known(fault):
    assert assessed(reasons=fault)["level"] == Level.UNKNOWN
    assert assessed(BOX, reasons=fault)["level"] == Level.TRIP


def test_unseen_ground_matters_only_under_the_path():
    for patch in [(0.5, 0.62, 0, 0.2), (1.2, 1.4, 0, 0.2), (1.3, 1.45, -0.2, 0)]:
        found = assessed((*patch, np.nan))
        assert (found["level"], found["reasons"]) == (Level.UNKNOWN, Reason.UNSEEN_GROUND)
    assert assessed((0, 3, 0.2, 1, np.nan), (-1, 0.15, -1, 1, np.nan))["level"] == Level.CLEAR
    assert assessed((0.9, 1.4, -1, 1, np.nan), BOX)["level"] == Level.TRIP


def test_a_path_off_the_map_is_unknown():
    assert Situation(walking(), floor(), (1000, 0)).assess(Monitor(), 0)["level"] == Level.UNKNOWN


def test_with_no_step_to_check_nothing_is_clear():
    found = assessed(count=0, reasons=Reason.STANDING)
    assert found["level"] == Level.UNKNOWN and Reason.NO_PREDICTION in Reason(found["reasons"])


def test_an_approach_goes_from_clear_to_caution_to_trip_and_back_once():
    times, found = walked((1.5, 1.6, -0.2, -0.05, 0.2), start=-1.5, end=1.65)
    levels = np.array([each["level"] for each in found])
    changes = np.flatnonzero(np.diff(levels)) + 1
    assert [levels[0], *levels[changes]] == [1, 2, 3, 2, 1]
    assert times[changes[0]] < 0.2 and 0.45 < times[changes[1]] < 0.8  # the contact is at 0.91


def test_a_warning_rises_at_once_and_outlasts_a_dropout():
    monitor, empty = Monitor("paper"), situation()
    assert empty.assess(monitor, 0)["level"] == Level.CLEAR
    assert situation((1.1, 1.3, 0, 0.2, 0.1)).assess(monitor, 0.02)["level"] == Level.TRIP
    held = empty.assess(monitor, 0.1)
    assert held["level"] == Level.TRIP and held["hazard"]["height"] == pytest.approx(0.1)
    assert [empty.assess(monitor, t)["level"] for t in (0.25, 0.5)] == [Level.CAUTION, Level.CLEAR]


def test_sensitivity_moves_the_edge_of_a_warning():
    def warned(sensitivity):
        boxes = [(0.5, 0.6, LANE + gap, 0.6, 0.1) for gap in np.arange(0, 0.2, 0.02)]
        return sum(assessed(b, settings={"sensitivity": sensitivity})["level"] > 1 for b in boxes)

    assert 0 < warned(0) < warned(0.5) < warned(1) < 10


@pytest.mark.parametrize(
    "setting",
    [
        {"checker": "voxel"}, {"shoe_length": 42}, {"shoe_length": "big"}, {"sensitivity": np.nan},
        {"sensitivity": -0.1}, {"advice_limits": (20, 10, 15)}, {"advice_limits": 0.2},
    ],
)  # fmt: skip
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting)).split("_")[0]):
        Monitor(**setting)


def test_a_wall_near_a_vague_path_is_a_caution_and_not_a_trip():
    found = assessed((0, 3, LANE + 0.3, 1, 0.5), spread=0.3, count=1)
    assert (found["level"], found["reasons"]) == (Level.CAUTION, Reason.OBSTACLE)


def test_advice_cannot_keep_a_warning_alive_by_itself():
    wall = (-1, 4, LANE + 0.12, 1, 0.5)
    scene, monitor = situation(wall), Monitor()
    levels, advised = [], False
    for t in np.arange(-150, 60) / 60:
        forecast = walking(t, count=2)
        if t < -2.3:  # for a moment the walker seems to veer into the wall
            forecast["swings"]["path"][:, 1] += 0.1
            forecast["swings"]["origin"][:, 1] += 0.02
        scene.predict(forecast)
        found = scene.assess(monitor, t)
        levels.append(found["level"])
        advised |= advice_of(found).any()
    assert advised and set(levels[-30:]) == {Level.CLEAR}


def test_a_wild_forecast_leaves_the_assessment_in_range():
    """Another computer's forecast may hold any finite numbers."""
    random, scene, monitor = np.random.default_rng(0), situation(BOX), Monitor()
    for tick in range(1000):
        forecast = walking(random.uniform(-0.2, 0.6))
        for name in random.choice(forecast["swings"].dtype.names[4:], 2):
            values = forecast["swings"][name]
            values[random.random(values.shape) < 0.3] = random.choice([0, -1, 50, 3e38, -3e38])
        scene.predict(forecast)
        found = scene.assess(monitor, tick / 10, ticks=5)
        assert all(0 <= risk <= 1 for risk in found["risk"])
        assert (np.abs(advice_of(found)) <= [0.2001, 0.1001, 0.1501]).all()
