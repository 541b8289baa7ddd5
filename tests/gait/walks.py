"""Walks changed in ways that a predictor must bear."""

from dataclasses import replace

import numpy as np

from firmware_sim.strides import strides
from firmware_sim.walks import in_ground_frame, with_full_body
from tripcore.series import POINTS, ROTATIONS, arrays_of


def mapped(walk, change):
    return replace(walk, **{name: change(at) for name, at in arrays_of(walk, POINTS).items()})


def part(walk, start, end):
    kept = (walk.t >= start) & (walk.t < end)
    fields = arrays_of(walk, ("t", "belt_velocity", *POINTS, *ROTATIONS))
    return replace(walk, **{name: values[kept] for name, values in fields.items()})


def scaled(walk, length=1.0, time=1.0):
    """Longer strides along x, and slower."""
    walk = mapped(walk, lambda at: at * [length, 1, length**0.5])
    return replace(walk, t=walk.t * time, belt_velocity=walk.belt_velocity * length / time)


def sized(walk, size):
    """A taller walker, whose legs swing more slowly as pendulums do."""
    walk = mapped(walk, lambda at: at * size)
    return replace(walk, t=walk.t * size**0.5, belt_velocity=walk.belt_velocity * size**0.5)


def ankles_moved(walk, by):
    """The ankle point moved inward, forward and down in the foot, by so much in each."""
    from scipy.spatial.transform import Rotation

    moved = {}
    for side, inward in (("left", -1), ("right", 1)):
        turn = Rotation.from_quat(getattr(walk, f"{side}_rotation"), scalar_first=True)
        moved[f"{side}_ankle"] = getattr(walk, f"{side}_ankle") + turn.apply([by, inward * by, -by])
    return replace(walk, **moved)


def winding(walk, sharpest=0.9):
    """Overground, on a course that bends left and right by up to so many rad/m."""
    walk = in_ground_frame(walk)
    way = np.arange(-2, 100, 0.02)
    ahead = np.exp(1j * np.cumsum(sharpest * np.sin(way * 0.9) ** 5) * 0.02)
    course = np.cumsum(ahead) * 0.02

    def bent(at):
        level = np.interp(at[:, 0], way, course) + 1j * at[:, 1] * np.interp(at[:, 0], way, ahead)
        return np.column_stack([level.real, level.imag, at[:, 2]])

    return with_full_body(replace(mapped(walk, bent), **dict.fromkeys(ROTATIONS)))


def sloping(walk, slope):
    return mapped(walk, lambda at: at + np.outer(at[:, 0], [0, 0, slope]))


def _without(walk, lost):
    return mapped(walk, lambda at: np.where(lost[:, None], np.nan, at))


def lossy(walk, share):
    return _without(walk, np.random.default_rng(1).random(len(walk.t)) < share)


def with_gaps(walk, seconds, every):
    return _without(walk, walk.t % every > every - seconds)


def noisy(walk, metres):
    random = np.random.default_rng(2)
    return mapped(walk, lambda at: at + random.normal(0, metres, at.shape))


def jittered(walk, seconds):
    """Stamps that are off by up to so much either way."""
    return replace(walk, t=walk.t + np.random.default_rng(3).uniform(-1, 1, len(walk.t)) * seconds)


def pushed(walk, side, number, length=0.0, width=0.0, height=0.0):
    """One swing raised, and it and all later footprints moved. Returns that swing too."""
    ankle = getattr(walk, f"{side}_ankle")
    other = "left" if side == "right" else "right"
    stride = strides(walk.t, ankle)[number]
    following = next(
        each
        for each in strides(walk.t, getattr(walk, f"{other}_ankle"))
        if each.landing > stride.landing
    )
    moved = {}
    for foot, swing, rise in ((side, stride, height), (other, following, 0)):
        done = np.interp(np.arange(len(walk.t)), [swing.start + 4, swing.landing], [0, 1])
        offset = np.outer(done * done * (3 - 2 * done), [length, width, 0])
        offset[:, 2] = rise * np.sin(np.pi * done) ** 2
        moved[f"{foot}_ankle"] = getattr(walk, f"{foot}_ankle") + offset
    return replace(walk, **moved), stride
