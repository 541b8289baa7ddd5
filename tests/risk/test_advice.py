import numpy as np
import pytest

from tests.risk.situations import FIRST, advice_of, assessed, floor, situation, walked, walking
from tripcore import Level
from tripcore.risk.monitor import Monitor
from tripcore.risk.playback import Situation


def random_boxes(random, count):
    for _ in range(count):
        x, y = random.uniform(0.4, 2), random.uniform(-0.4, 0.1)
        top = random.choice([1, 1, 1, -1]) * random.uniform(0.02, 0.2)
        yield x, x + random.uniform(0.03, 0.2), y, y + random.uniform(0.1, 0.7), top


def advised(*boxes, settings=None):
    """Plan while the right foot swings, then take the left foot's advice as it lifts."""
    monitor, scene = Monitor(**settings or {}), situation(*boxes, t=-0.12)
    scene.assess(monitor, 0, ticks=40)
    scene.predict(walking(-0.099))
    return scene.assess(monitor, 0.7, ticks=2)


def test_no_hazard_no_advice():
    for found in walked((1.0, 1.2, 0.3, 0.5, 0.2), end=1.5)[1]:
        assert not advice_of(found).any() and not found["stop"]


def test_a_low_bar_in_mid_swing_is_stepped_over_with_little_to_spare():
    (length, width, clearance), right = advice_of(advised((0.46, 0.5, 0.0, 0.3, 0.04)))
    assert 0.04 <= clearance <= 0.09 and length == width == 0 and not right.any()


def test_a_post_at_the_edge_of_the_lane_is_stepped_around():
    found = advised((1.1, 1.2, 0.15, 0.3, 0.5))
    assert advice_of(found)[0, 1] < 0 and not found["stop"]


def test_a_change_too_big_for_one_step_is_shared_over_two():
    limits = {"advice_limits": (0.07, 0, 0)}
    found = advised((1.88, 2.1, -1, 1, -0.2), settings=limits)
    assert -0.07 - 1e-6 <= advice_of(found)[0, 0] < 0 and not found["stop"]


@pytest.mark.parametrize("box", [(0.5, 0.6, -1, 1, 0.4), (0.9, 3, -1, 1, -0.2)])
def test_a_wall_or_a_cliff_is_stop(box):
    found = advised(box)
    assert found["stop"] and found["level"] >= Level.CAUTION and not advice_of(found).any()


@pytest.mark.parametrize("beyond", [0.3, -0.3, np.nan], ids=["obstacle", "hole", "unseen"])
def test_advice_never_leads_into_other_trouble(beyond):
    hole, limits = (1.0, 1.22, 0, 1, -0.2), {"advice_limits": (0.2, 0, 0)}
    assert advice_of(advised(hole, settings=limits))[0, 0] > 0.05
    found = advised(hole, (1.34, 1.7, 0, 1, beyond), settings=limits)
    assert advice_of(found)[0, 0] <= 0.03


def test_the_advised_path_is_safer():
    random, advised_swings = np.random.default_rng(2), 0
    for box in random_boxes(random, 80):
        change, forecast = advice_of(advised(box))[0], walking(0, count=1)
        before = Situation(forecast, floor(box), FIRST).sweep(Monitor())["probability"]
        forecast["swings"]["path"] += change[:, None] * forecast["swings"]["response"]
        after = Situation(forecast, floor(box), FIRST).sweep(Monitor())["probability"]
        if change.any():
            assert after < before if before > 0.5 else after < 0.5
            advised_swings += before > 0.5
    assert advised_swings > 10


def test_advice_keeps_its_limits_and_its_side_and_holds_until_landing():
    random, swings = np.random.default_rng(3), 0
    for _ in range(12):
        limits = random.uniform(0.03, [0.2, 0.1, 0.15])
        boxes = random_boxes(random, 2)
        times, found = walked(*boxes, end=1.3, settings={"advice_limits": tuple(limits)})
        advice = np.array([advice_of(each) for each in found])
        assert (np.abs(advice) <= limits + 1e-6).all() and (advice[..., 2] >= 0).all()
        assert not (advice[..., 1].min() < 0 < advice[..., 1].max())
        assert all(each["level"] >= Level.CAUTION for each in found if advice_of(each).any())
        for foot in range(2):
            was_given = advice[:-1, foot].any(axis=1)
            ends = times[1:][was_given & np.diff(advice[:, foot], axis=0).any(axis=1)]
            assert (ends - 0.6 * foot) % 1.2 == pytest.approx(0.475, abs=0.01)  # its landing
            swings += len(ends)
    assert swings > 8


def test_following_the_advice_does_not_cancel_it():
    monitor, scene = Monitor(), situation((0.46, 0.5, 0.0, 0.3, 0.04), t=-0.05)
    given = advice_of(scene.assess(monitor, 0, ticks=10))
    scene.predict(walking(0.1, lift=0.2))
    found = scene.assess(monitor, 0.2, ticks=60)
    assert found["risk"][0] == 0 and found["level"] == Level.CAUTION
    assert given.any() and (advice_of(found) == given).all()


def test_advice_is_the_same_every_time():
    box = (1.25, 1.35, -1, 1, 0.06)
    assert assessed(box, t=-0.05, ticks=20) == assessed(box, t=-0.05, ticks=20)
