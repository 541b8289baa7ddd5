import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import tripcore
from tests.controller.walking import SMALL, SPEED, Stroll, box_in_the_way, treadmill_walk
from tripcore import Controller, InputError, Level, Reason

LEFT, RIGHT = (0.0, 0.1, 0.08), (0.3, -0.1, 0.08)
DEPTH = np.zeros((SMALL.height, SMALL.width), np.uint16)


def test_the_compiled_codes_are_the_python_ones():
    source = Path(tripcore.__file__).with_name("codes.pxd").read_text()
    bits = {name: 1 << int(bit) for name, bit in re.findall(r"(\w+) = 1 << (\d+)\n", source)}
    assert bits == {reason.name: reason.value for reason in Reason}
    assert re.findall(r"(\w+) = (\d)\n", source) == [(level.name, f"{level:d}") for level in Level]
    assert len(Reason(2 ** len(Reason) - 1).in_words()) == len(Reason)


def test_a_box_riding_the_belt_is_warned_of_in_time():
    scene, contact = box_in_the_way(treadmill_walk(), 7)
    levels = [v.level for v in Stroll(Controller(), scene=scene).walk_until(contact)]
    assert set(levels[180:270]) == {Level.CLEAR}
    assert min(levels[-27:]) >= Level.CAUTION  # 450 ms
    assert levels[-1] == Level.TRIP


def test_the_batch_call_is_the_tick():
    walk = treadmill_walk()
    left_ankle = walk.left_ankle.copy()
    left_ankle[300:310] = np.nan
    walk = replace(walk, left_ankle=left_ankle)
    rows = Controller().run(walk)
    controller = Controller()
    extras = ("left_toe", "right_toe", "left_rotation", "right_rotation", "pelvis")
    for i, row in enumerate(rows):
        feet = () if 300 <= i < 310 else (walk.left_ankle[i], walk.right_ankle[i])
        more = {name: getattr(walk, name)[i] for name in (*extras, "pelvis_rotation")}
        verdict = controller.tick(walk.t[i], *feet, **more)
        assert (verdict.time, verdict.reasons) == (row["sample_time"], row["assessment"]["reasons"])
        if i % 20 == 7:
            assert verdict.walker == row["walker"]
            np.testing.assert_equal(verdict.belt_velocity, row["belt_velocity"])
            for foot, columns in zip((verdict.left, verdict.right), row["feet"], strict=True):
                for name in set(columns.dtype.names) - {"has_free_length"}:
                    np.testing.assert_equal(getattr(foot, name), columns[name])


def test_a_verdict_cannot_change():
    stroll = Stroll(Controller(SPEED))
    verdict = stroll.walk_until(3)[-1]
    landing = verdict.left.landing.copy()
    stroll.walk_until(4)
    assert (verdict.left.landing == landing).all()
    assert verdict.left.landing_cov.shape == (3, 3)
    with pytest.raises(ValueError, match="read-only"):
        verdict.left.landing[0] = 0
    with pytest.raises(AttributeError):
        verdict.level = Level.CLEAR


def test_any_layout_of_three_numbers_is_a_foot():
    walk = treadmill_walk()
    forms = (np.array, list, lambda x: np.repeat(x, 2)[::2], lambda x: x[::-1].astype(">f8")[::-1])
    landings = []
    for form in forms:
        controller = Controller()
        for t, left, right in zip(walk.t[:200], walk.left_ankle, walk.right_ankle, strict=False):
            verdict = controller.tick(t, form(left), form(right))
        landings.append(verdict.left.landing)
    assert np.isfinite(landings).all() and not np.ptp(landings, axis=0).any()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: c.tick(0, (1, 2), RIGHT), r"left_ankle .* \(3,\), not shape \(2,\)"),
        (lambda c: c.tick(0, LEFT, np.zeros((1, 3))), "right_ankle"),
        (lambda c: c.tick(0, LEFT), "right_ankle .* not None"),
        (lambda c: c.tick(0, ["1", "2", "3"], RIGHT), "must be numbers"),
        (lambda c: c.tick(0, [1, [2], 3], RIGHT), "must be numbers"),
        (lambda c: c.tick(0, np.zeros(3, "M8[s]"), RIGHT), "must be numbers"),
        (lambda c: c.tick(0, LEFT, RIGHT, left_toe=LEFT), "right_toe"),
        (lambda c: c.tick(0, LEFT, RIGHT, pelvis_rotation=LEFT), r"pelvis_rotation .* \(4,\)"),
        (lambda c: c.tick("now", LEFT, RIGHT), "seconds"),
        (lambda c: c.tick(np.nan), "finite"),
        (lambda c: c.add_depth(0, DEPTH.astype(float), SMALL, np.eye(4)), "16-bit"),
        (lambda c: c.add_depth(0, DEPTH.T, SMALL, np.eye(4)), "intrinsics are for"),
        (lambda c: c.add_depth(0, DEPTH, "D435", np.eye(4)), "Intrinsics"),
        (lambda c: c.add_depth(0, DEPTH, SMALL, np.eye(3)), r"\(4, 4\)"),
        (lambda c: c.add_depth(0, DEPTH, SMALL, np.diag([1, -1, 1, 1])), "rotation"),
        (lambda c: c.add_depth(0, DEPTH, SMALL, np.eye(4) * np.nan), "rotation"),
        (lambda c: c.add_markers(0, np.zeros((2, 3))), "markers"),
        (lambda c: c.run(replace(treadmill_walk(), pelvis=np.zeros((5, 3)))), "pelvis"),
        (lambda c: c.run(replace(treadmill_walk(), t=-treadmill_walk().t)), "increasing"),
        (lambda c: c.select_profile(1), "no profile 1"),
        (lambda c: Controller("fast"), "belt_speed"),
        (lambda c: Controller(800), "at most 5 m/s"),
        (lambda c: Controller(np.nan), "belt_speed"),
        (lambda c: Controller(predictor="best"), "no predictor 'best'"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call(Controller())


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(arrays(float, (30, 10), elements=st.floats(-1, 1) | st.floats(width=64)))
def test_wild_samples_are_never_clear(samples):
    controller = Controller()
    for i, row in enumerate(samples):
        verdict = controller.tick(i / 60, row[:3], row[3:6], pelvis_rotation=row[6:])
        assert verdict.level == Level.UNKNOWN
        assert not verdict.left.predicted or np.isfinite(verdict.left.landing).all()
