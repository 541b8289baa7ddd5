"""The judge and the exoskeleton, on cases that can be worked by hand."""

from dataclasses import replace

import numpy as np
import pytest

from firmware_sim.contact import Truth, first_contact
from firmware_sim.exoskeleton import Abilities, Exoskeleton
from firmware_sim.scenarios.trials import turned
from firmware_sim.scene import Box
from firmware_sim.walks import generated_walk
from firmware_sim.xsens_computer import samples
from tripcore import Walk


def one_step(lift=0.0):
    """A flat left shoe, from x = -0.05 to 0.18, moves 1 m along y = 0 from t = 2 to 3."""
    t = np.arange(300) / 60
    left = np.column_stack([np.clip(t - 2, 0, 1), 0 * t, 0.08 + lift * (abs(t - 2.5) < 0.4)])
    right = np.tile([0, -2, 0.08], (300, 1))
    heel, toe = [-0.05, 0, -0.03], [0.15, 0, -0.05]
    return Walk(
        t, left, right, left + toe, right + toe, left + heel, right + heel,
        belt_velocity=np.zeros((300, 2)),
    )  # fmt: skip


def test_the_tip_meets_a_box_first():
    contact = first_contact(one_step(), Box(0.6, 0, 0.1, 0.3, 0.05))
    assert (contact.foot, contact.time) == (0, pytest.approx(2.37, abs=0.006))
    assert first_contact(one_step(), Box(0.6, 0, 0.1, 0.3, 0.05, appears_at=3)) is None


@pytest.mark.parametrize(
    ("lift", "box", "gap"),
    [
        (0, Box(0.6, 0.2, 0.1, 0.1, 0.05), 0.10),
        (0, Box(0.6, 0.2, 0.1, 0.1, 0.05, yaw=np.pi / 4), 0.15 - 0.05 * 2**0.5),
        (0.12, Box(0.6, 0, 0.02, 0.02, 0.05), 0.07),
        (0, Box(1.3, 0, 0.1, 1, 0.2), 0.07),
        (0, Box(0.6, 0, 0.4, 1, -0.1), 0.15),
    ],
)
def test_gaps(lift, box, gap):
    passage = Truth(one_step(lift)).passage(box)
    assert not passage.contact and passage.gap == pytest.approx(gap, abs=0.011)


def test_a_hole_needs_a_third_of_the_planted_sole():
    assert first_contact(one_step(), Box(1.62, 0, 1, 1, -0.1)) is None
    assert first_contact(one_step(), Box(1.59, 0, 1, 1, -0.1)).time == pytest.approx(3, abs=0.03)


def test_turning_a_walk_turns_its_rotations_too():
    walk = turned(generated_walk(3, treadmill=False), 2.0)
    w, x, y, z = walk.pelvis_rotation[90]
    assert np.arctan2(2 * (x * y + w * z), 1 - 2 * (y * y + z * z)) == pytest.approx(2, abs=0.1)


@pytest.fixture(scope="module")
def walk():
    return generated_walk(14, treadmill=False)


def bent(walk, advice, begin, end, abilities=None, silent_from=np.inf):
    exoskeleton = Exoskeleton(walk, abilities)
    for t, sample in samples(walk):
        exoskeleton.bend(t, sample)
        if t < silent_from:
            exoskeleton.advise(t, [np.multiply(advice, begin <= t < end), [0, 0, 0]])
    result = exoskeleton.bent_walk()
    return result.left_toe - walk.left_toe, result.right_ankle - walk.right_ankle


def test_the_exoskeleton_changes_one_step_and_then_drifts_back(walk):
    swing = Truth(walk).shoes[0].strides[2]
    begin, end = walk.t[[swing.start, swing.landing]]
    left, right = bent(walk, [0.1, 0.05, 0.08], begin - 0.1, end)
    assert left[swing.end, :2] == pytest.approx([0.1, 0.05], abs=0.01)
    assert left[:, 2].max() == pytest.approx(0.08, abs=0.002)
    assert right[swing.end + 55] == pytest.approx(left[swing.end + 55], abs=0.01)
    assert not left[: swing.start].any() and left[-1] == pytest.approx(0, abs=1e-3)


def test_the_exoskeleton_has_a_delay_and_limits(walk):
    swing = Truth(walk).shoes[0].strides[2]
    begin, end = walk.t[[swing.start + 6, swing.landing]]
    left, _ = bent(walk, [1, 1, 1], begin, end)
    assert np.flatnonzero(left.any(axis=1))[0] == swing.start + 12
    assert (left.max(axis=0) <= np.add([0.2, 0.1, 0.15], 0.01)).all()
    slow, _ = bent(walk, [1, 1, 1], begin, end, replace(Abilities(), speed=0.1))
    assert np.abs(np.diff(slow[: swing.end], axis=0)).max() == pytest.approx(0.1 / 60, rel=0.05)


def test_the_exoskeleton_drops_the_advice_when_verdicts_stop(walk):
    swing = Truth(walk).shoes[0].strides[2]
    left, _ = bent(walk, [0, 0, 0.1], 0, np.inf, silent_from=walk.t[swing.start] - 0.3)
    assert left[: swing.start, 2].any() and not left[swing.start :, 2].any()
