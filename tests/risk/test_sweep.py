import numpy as np
import pytest

from tests.risk import situations
from tests.risk.situations import FIRST, LANE, assessed, floor, situation, walking
from tripcore import Level, Reason
from tripcore.risk.monitor import Monitor
from tripcore.risk.playback import Situation

MID_SWING = (0.5, 0.6, 0.0, 0.2, 0.08)
LANDING = (1.1, 1.3, 0.0, 0.2, 0.08)


def risk(*boxes, settings=None, **walk):
    return situation(*boxes, **walk).sweep(Monitor(**settings or {}))["probability"]


@pytest.mark.parametrize("heading", [0, 0.6, np.pi / 2, -0.9])
def test_a_box_in_mid_swing_is_a_trip_and_is_described(heading):
    found = assessed(MID_SWING, heading=heading, count=1)
    hazard = found["hazard"]
    assert (found["level"], found["reasons"], hazard["foot"]) == (Level.TRIP, Reason.OBSTACLE, 0)
    assert hazard["probability"] == found["risk"][0] > 0.95
    assert hazard["height"] == pytest.approx(0.08)
    assert situations.axes(heading) @ hazard["position"] == pytest.approx([0.51, LANE], abs=0.06)
    toe_arrives = np.interp(0.3, 1.2 * situations.PROGRESS, situations.PHASE) * situations.DURATION
    assert hazard["contact_in"] == pytest.approx(toe_arrives, abs=0.02)


def test_stepping_beside_over_or_short_of_a_box_is_clear():
    assert risk((0.5, 0.6, LANE + 0.15, 0.5, 0.3)) == 0
    assert risk(MID_SWING, lift=0.15) == 0
    assert risk((1.5, 1.6, 0.0, 0.2, 0.3)) == 0
    assert risk(MID_SWING, t=0.4) == 0  # already behind the heel


def test_the_shoe_is_longer_than_the_ankle_and_its_length_is_a_setting():
    at_the_toes = (1.34, 1.5, 0.0, 0.2, 0.08)
    assert risk(at_the_toes) > 0.95
    assert risk(at_the_toes, settings={"shoe_length": 0.12}) < 0.05


@pytest.mark.parametrize("pitch", [-0.5, 0.9])
def test_a_pitched_shoe_hits_with_its_toe_or_heel(pitch):
    forecast, tops = walking(lift=0.06), floor((0.6, 0.7, 0.0, 0.2, 0.05))
    assert Situation(forecast, tops, FIRST).sweep(Monitor())["probability"] < 0.05
    forecast["swings"]["pitch"] = pitch * situations.ARCH
    assert Situation(forecast, tops, FIRST).sweep(Monitor(shoe_length=0.4))["probability"] > 0.8


def test_risk_agrees_with_drawing_paths_at_random():
    random = np.random.default_rng(0)
    for _ in range(30):
        front, right = random.integers(62, 74) / 50, random.integers(4, 11) / 50
        along, across = random.normal(size=(2, 20000))
        tip = 1.2 + 0.76 * 0.25 + along * np.hypot(0.03, 0.015)
        edge = LANE + 0.05 + across * np.linalg.norm([0.03, 0.015, 0.0225])
        expected = np.mean((tip > front) & (edge > right))
        assert risk((front, 2, right, 1, 0.2), spread=0.03) == pytest.approx(expected, abs=0.04)


def test_a_higher_or_wider_obstacle_never_lowers_the_risk():
    random, partial = np.random.default_rng(1), 0
    for _ in range(150):
        x, y, sign = random.uniform(0.2, 1.5), random.uniform(-0.2, 0.25), random.choice([1, 1, -1])
        small = np.array([x, x, y, y, 0]) + [0, 1, 0, 1, sign / 3] * random.uniform(0.02, 0.2, 5)
        large = small + [-1, 1, -1, 1, sign] * random.uniform(0, 0.05, 5) * random.integers(
            2, size=5
        )
        walk = {"heading": random.uniform(-1, 1), "lift": random.uniform(0, 0.04)}
        before = risk(small, **walk)
        assert risk(large, **walk) >= before
        partial += 0.02 < before < 0.98
    assert partial > 20


def test_an_uncertain_map_blurs_the_risk():
    tops = floor((0.5, 0.6, LANE + 0.11, 0.5, 0.1))
    sharp, blurred = (
        Situation(walking(), tops, FIRST, position_spread=spread).sweep(Monitor())["probability"]
        for spread in (0.005, 0.06)
    )
    assert sharp < 0.03 < 0.15 < blurred


def test_a_hole_counts_only_under_the_landing_sole():
    assert risk((0.4, 0.8, -1, 1, -0.1)) == 0
    assert risk((1.39, 1.8, -1, 1, -0.1)) < 0.1  # the tip overhangs
    found = assessed((1.2, 1.5, -1, 1, -0.1), t=0.2)
    assert (found["level"], found["reasons"]) == (Level.TRIP, Reason.DROP)
    assert found["hazard"]["height"] == pytest.approx(-0.1)


def test_the_paper_check_sees_the_landing_column_only_and_gives_no_advice():
    paper = {"checker": "paper"}
    assert assessed(MID_SWING, settings=paper)["level"] == Level.CLEAR
    assert assessed((*LANDING[:4], np.nan), settings=paper)["level"] == Level.UNKNOWN
    found = assessed(LANDING, settings=paper, ticks=30)
    assert found["level"] == Level.TRIP
    assert not situations.advice_of(found).any() and not found["stop"]


@pytest.mark.parametrize(("box", "level"), [(LANDING, Level.TRIP), (MID_SWING, Level.CLEAR)])
def test_landing_spots_alone_get_the_paper_check(box, level):
    whole = walking()
    forecast = np.zeros_like(whole)
    forecast["count"], forecast["swings"]["first_ahead"] = 2, 32
    for name in ("foot", "under_way", "weight", "landing"):
        forecast["swings"][name] = whole["swings"][name]
    found = Situation(forecast, floor(box), FIRST).assess(Monitor(), 0, ticks=30)
    assert found["level"] == level
    assert not situations.advice_of(found).any()
