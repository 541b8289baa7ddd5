"""Makes many walkers out of a few: other sizes, speeds and marker places, and other courses.

Few people were recorded for long, and none in an exoskeleton. More turns, stops, slopes, high steps
and an exoskeleton's pushes are made here, by moving footprints so that planted feet stay planted.
"""

import numpy as np
from numpy.typing import NDArray

from tripcore.gait.tracks import (
    ASSISTED,
    FACING,
    HAS_FACING,
    HAS_PELVIS,
    HAS_SHOE,
    PELVIS_X,
    PELVIS_Y,
    PELVIS_Z,
    PITCH,
    RATE,
    TOE,
    YAW,
    Track,
    X,
    Y,
    Z,
)  # fmt: skip
from tripcore.walk import Floats

Random = np.random.Generator
Swings = list[tuple[int, int, int]]
Points = NDArray[np.complex128]
LIFT = [Z, PITCH, TOE, PELVIS_Z]
HEIGHTS = [Z, TOE, PELVIS_Z]
PELVIS = slice(PELVIS_X, PELVIS_Z)  # on the level
COURSE_STEP = 0.05  # m between the points of a course
FLAT = 12  # samples from a swing's ends to the foot lying flat
NOISES = [0, 0.0003, 0.001, 0, 0.0003, 0.001, 0.002, 0.004]  # m, of a feed
LEAN = 0.095  # s²: the body's height over gravity, which puts the feet outside of a turn


def varied(
    track: Track,
    swings: Swings,
    random: Random,
    seconds: float,
    wild: bool = False,
    restyled: bool = False,
) -> Track:
    """A piece of the track as another might walk it: steadily or, if `wild`, with surprises."""
    length = int(seconds * RATE)
    first = int(random.integers(max(len(track.values) - length, 0) + 1))
    values, has = track.values[first : first + length].copy(), track.has
    swings = [(f, a - first, b - first) for f, a, b in swings if first + 4 < a < b < first + length]
    landings = [end for _, _, end in swings]
    straight = _lay_along_x(values)
    _move_markers(values, random, straight or bool(has & HAS_SHOE))
    if straight:
        grid = np.arange(values[..., X].min() - 2, values[..., X].max() + 2, COURSE_STEP)
        stretch, curvature = _course(grid, random, wild)
        _set_width(values, random)
        if restyled:
            _restyle(values, random)
        if wild:
            _push_steps(values, swings, random)
            for stop, chance in ((False, 0.25), (True, 0.22)):
                if random.random() < chance and len(swings) >= 6:
                    place, swings = _halt(values, swings, random, stop)
                    stretch *= 1 - random.uniform(0.1, 0.45) * np.exp(-abs(grid - place) / 0.7)
            _follow_feet(values, track.values[first : first + length], random)
        _bend(values, swings, grid, stretch, curvature, random)
    elif wild:
        _push_steps(values, swings, random)
        _follow_feet(values, track.values[first : first + length], random)
        _warp(values, random)
    if wild and random.random() < 0.1:
        values[..., HEIGHTS] += random.uniform(-1, 1) ** 3 * 0.6 * values[..., [X, X, PELVIS_X]]
    values[..., [X, Y, PELVIS_X, PELVIS_Y, *HEIGHTS]] *= np.exp(random.uniform(-0.18, 0.15))
    values[..., LIFT] *= np.exp(random.normal(0, 0.1))
    values = _retimed(values, landings, random, wild)
    noise = random.choice(NOISES) if restyled else random.choice(NOISES[:3])
    values[..., :3] += random.normal(0, noise, values[..., :3].shape)
    values[..., PELVIS_X:FACING] += random.normal(0, noise, (len(values), 1, 3))
    for part, chance in ((HAS_PELVIS | HAS_FACING, 0.4), (HAS_FACING, 0.6), (HAS_SHOE, 0.6)):
        if wild and random.random() < chance:
            has &= ~part
    return Track(values, has)


def _wander(random: Random, count: int, width: float) -> Floats:
    """Smooth noise of unit variance that changes over `width` samples."""
    bell = np.exp(-0.5 * (np.arange(-3 * width, 3 * width + 1) / width) ** 2)
    noise = random.standard_normal(count + len(bell) - 1)
    return np.convolve(noise, bell / np.linalg.norm(bell), "valid")


def _lay_along_x(values: Floats) -> bool:
    """Returns whether the piece is a straight walk on the level, which can be bent."""
    start, end = values[[0, -1], :, :Z].mean(axis=1) @ [1, 1j]
    angle = np.angle(end - start)
    for x in (X, PELVIS_X):
        points = (values[..., x] + 1j * values[..., x + 1] - start) * np.exp(-1j * angle)
        values[..., x], values[..., x + 1] = points.real, points.imag
    values[..., [YAW, FACING]] -= angle
    middle = values[..., :Z].mean(axis=1)
    return bool(
        np.ptp(middle[:, Y]) < 0.45
        and np.ptp(values[..., Z].min(axis=1)) < 0.1
        and (np.diff(middle[:: RATE // 3, X]) > 0.01).all()
    )


def _move_markers(values: Floats, random: Random, knows_yaw: bool) -> None:
    """Labs put the ankle and the pelvis at the joints, or on the skin."""
    offset = complex(random.normal(0, 0.02), random.normal(0, 0.015))
    moved = offset * (np.exp(1j * values[..., PITCH]) - 1)
    values[..., Z] += moved.imag
    if knows_yaw:
        ahead = np.exp(1j * values[..., YAW])
        ankles = (moved.real + np.array([1j, -1j]) * random.normal(0.005, 0.018)) * ahead
        pelvis = random.normal(0, 0.05) * ahead.mean(axis=1, keepdims=True)
        for x, shift in ((X, ankles), (PELVIS_X, pelvis)):
            values[..., x] += shift.real
            values[..., x + 1] += shift.imag
    values[..., YAW] += np.array([1, -1]) * random.normal(0, 0.14)
    values[..., FACING] += random.normal(0, 0.07)


def _set_width(values: Floats, random: Random) -> None:
    lanes = values[..., Y].mean(axis=0)
    width = np.clip(lanes[0] - lanes[1] + random.normal(-0.02, 0.025), 0.07, 0.4)
    swerve = (values[..., Y] - lanes) * random.uniform(0.75, 1.25)
    values[..., Y] = lanes.mean() + np.array([0.5, -0.5]) * width + swerve


def _restyle(values: Floats, random: Random) -> None:
    """Other ways to swing a foot: rising sooner or later, in a wider arc, with another sway."""
    speed = np.gradient(values[..., X], axis=0)
    speed /= speed.max()
    arcs = np.stack([speed, speed**3, values[..., Z] / values[..., Z].max()], axis=-1)
    values[..., Y] += np.array([1, -1]) * (arcs @ random.normal(0, 0.01, 3))
    values[..., Z] += random.normal(0, 1.2) * np.gradient(values[..., Z], axis=0)
    values[..., Z] += np.maximum(arcs @ random.normal(0, 0.012, 3), -0.5 * values[..., Z])
    apart = values[:, 0, X] - values[:, 1, X]
    sway = np.column_stack([apart, np.gradient(apart)])
    values[..., PELVIS_Y] += (sway / sway.std(axis=0) @ random.normal(0, 0.007, 2))[:, None]


def _course(grid: Floats, random: Random, wild: bool) -> tuple[Floats, Floats]:
    """At each point of `grid`: how much longer strides are there, and the curvature in rad/m."""
    unevenness = random.choice([0.01, 0.04, 0.12] if wild else [0, 0.03, 0.06])
    stretch = np.exp(
        random.uniform(-0.25, 0.28) + unevenness * _wander(random, len(grid), 25 if wild else 60)
    )
    winding = random.choice([0, 0, 0.03, 0.15] if wild else [0, 0, 0.01])
    curvature = winding * _wander(random, len(grid), 20)
    if wild and random.random() < 0.1:
        stretch *= random.uniform(0.35, 0.8)
    for _ in range(random.choice([0, 1, 1, 2]) if wild else 0):
        away = (grid - random.uniform(grid[0] + 2, grid[-1] - 2)) / (
            width := random.uniform(0.2, 0.9)
        )
        angle = random.choice([-1, 1]) * random.uniform(0.3, 3.0) * min(1, width / 0.5)
        curvature += angle * np.exp(-0.5 * away**2) / (width * np.sqrt(2 * np.pi))
        slowing = min(0.7, abs(angle) / width * random.uniform(0.02, 0.16))
        stretch *= 1 - slowing * np.exp(-0.25 * away**2)
    return stretch, curvature


def _ramp(count: int, start: float, end: float) -> Floats:
    share = np.clip((np.arange(count) - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _push_steps(values: Floats, swings: Swings, random: Random) -> None:
    """Move footprints for no reason that shows beforehand: all a little, and some a lot."""
    restless, assisted = random.choice([0, 0, 0.01, 0.02]), random.choice([0, 0, 0, 0.03, 0.2])
    advised = random.random() < 0.6
    offsets, last = np.zeros((2, 2)), np.zeros(2)
    for foot, start, end in swings:
        chord = (values[end, foot, :Z] - values[start, foot, :Z]) @ [1, 1j]
        stride = min(float(abs(chord)), 1.0)
        push = random.normal(0, restless * stride, 2)
        begin = float(start)
        if random.random() < assisted:
            begin += random.uniform(0, 0.4) * (end - start)
            push = random.uniform(-1, 1, 2) * [0.25 * stride, 0.1] * (random.random(2) < [0.7, 0.4])
            bump = np.sin(np.pi * np.interp(np.arange(len(values)), [begin, end], [0, 1])) ** 2
            height = random.uniform(0, 0.25) * (random.random() < 0.6)
            values[:, foot, [Z, TOE]] += height * bump[:, None] ** random.uniform(0.3, 1)
            values[max(int(begin) - random.integers(6, 30), 0) : end, foot, ASSISTED] = advised
        push = (np.exp(1j * np.angle(chord)) * (push @ [1, 1j]))[None].view(float)
        last = last + push
        values[:, foot, :Z] += _ramp(len(values), begin, end)[:, None] * (last - offsets[foot])
        offsets[foot] = last
        last = last - push * random.uniform(0, 1)  # the other foot follows only in part


def _halt(values: Floats, swings: Swings, random: Random, stop: bool) -> tuple[float, Swings]:
    """Stand before an early swing or after a late one. Returns where, and the swings left whole."""
    index = len(swings) - 2 if stop else 1
    foot, start, end = swings[index]
    samples = np.arange(len(values))
    before, after, middle = max(start - FLAT, 0), min(end + FLAT, samples[-1]), (start + end) // 2
    kept, moved = (before, after) if stop else (after, before)
    hold = np.minimum if stop else np.maximum
    place = values[middle, 1 - foot, X] + random.normal(0, 0.04)
    anchor, reach = values[kept, foot, X], values[moved, foot, X]
    values[:, 1 - foot, :PELVIS_X] = values[hold(samples, middle), 1 - foot, :PELVIS_X]
    values[:, foot, :PELVIS_X] = values[hold(samples, moved), foot, :PELVIS_X]
    half = values[start:, foot] if stop else values[: end + 1, foot]
    half[:, X] = anchor + (half[:, X] - anchor) * (place - anchor) / (reach - anchor)
    half[:, [Z, PITCH, TOE]] *= random.uniform(0.35, 0.8)
    return float(place), swings[:index] if stop else swings[index + 1 :]


def _follow_feet(values: Floats, original: Floats, random: Random) -> None:
    """Move the pelvis as the feet were moved, smoothly, and let it stray a little by itself."""
    from scipy.ndimage import gaussian_filter1d

    original = original.copy()
    _lay_along_x(original)
    moved = (values - original)[..., :Z].mean(axis=1)
    values[..., PELVIS] += gaussian_filter1d(moved, 8, axis=0, mode="nearest")[:, None]
    for axis in (PELVIS_X, PELVIS_Y):
        values[..., axis] += random.uniform(0, 0.015) * _wander(random, len(values), 15)[:, None]


def _bend(
    values: Floats, swings: Swings, grid: Floats, stretch: Floats, curvature: Floats, random: Random
) -> None:
    heading = np.cumsum(curvature) * COURSE_STEP
    course = np.cumsum(stretch * np.exp(1j * heading)) * COURSE_STEP
    pace = np.ptp(values[..., X].mean(axis=1)) / len(values) * RATE / COURSE_STEP
    lean = np.gradient(np.gradient(course)) * pace**2 * LEAN * random.uniform(0.2, 1.0)
    lean /= np.sqrt(1 + abs(lean / 0.3) ** 2)

    def laid(x: int, line: Points) -> Points:
        turn = np.exp(1j * np.interp(values[..., x], grid, heading))
        return np.asarray(np.interp(values[..., x], grid, line) + 1j * values[..., x + 1] * turn)

    feet, pelvis = laid(X, course - lean), laid(PELVIS_X, course)
    shortcut = random.uniform(0, 0.8)  # how far a swing cuts the corner
    for foot, start, end in swings:
        part = np.s_[start - 4 : end + 6, foot]
        flat = values[part][:, :Z] @ [1, 1j]
        chord = (flat - flat[0]) / (flat[-1] - flat[0])
        span = feet[part][-1] - feet[part][0]
        chord = chord.real + 1j * chord.imag * abs(flat[-1] - flat[0]) / abs(span)
        feet[part] += shortcut * (feet[part][0] + chord * span - feet[part])
    values[..., LIFT] *= np.interp(values[..., X], grid, stretch)[..., None] ** 0.6
    values[..., YAW] += np.interp(values[..., X] + random.uniform(-0.1, 0.25), grid, heading)
    values[..., FACING] += np.interp(values[..., PELVIS_X] + random.uniform(0, 0.3), grid, heading)
    values[..., X], values[..., Y] = feet.real, feet.imag
    values[..., PELVIS_X], values[..., PELVIS_Y] = pelvis.real, pelvis.imag


def _warp(values: Floats, random: Random) -> None:
    """Bend and stretch the floor under any course, so that its turns and strides are others."""
    centre = values[..., :Z].mean(axis=(0, 1)) @ [1, 1j]
    reach = abs(values[..., :Z] @ [1, 1j] - centre).max()
    bend, squeeze = random.normal(0, [[0.2 / max(reach, 1)], [0.06]], (2, 2)) @ [1, 1j]
    for x, angle in ((X, YAW), (PELVIS_X, FACING)):
        points = values[..., x] + 1j * values[..., x + 1] - centre
        points += squeeze * points.conj()
        values[..., angle] += (bend * points).imag
        points = np.expm1(bend * points) / bend
        values[..., x], values[..., x + 1] = points.real, points.imag


def _retimed(values: Floats, landings: list[int], random: Random, wild: bool) -> Floats:
    from scipy.interpolate import CubicSpline

    unevenness = random.choice([0.005, 0.02, 0.06] if wild else [0, 0.005, 0.015])
    rate = np.exp(random.uniform(-0.25, 0.28) + unevenness * _wander(random, 2 * len(values), 50))
    samples = np.cumsum(rate)
    if wild and len(landings) > 1:
        # Everyone hurries through other parts of the step, and many limp a little.
        steps = CubicSpline(np.unique(landings), np.arange(len(set(landings))), bc_type="natural")
        ends = np.clip(samples, landings[0], landings[-1])
        step = (landings[-1] - landings[0]) / (len(landings) - 1)
        angle = 2 * np.pi * (steps(ends) + (samples - ends) / step)
        for turns, most in ((0.5, 0.02), (1, 0.025), (2, 0.008)):
            samples += random.uniform(0, most) * step * np.sin(turns * angle + random.uniform(0, 7))
        samples = samples[samples > 0]
    return np.asarray(
        CubicSpline(np.arange(len(values)), values)(samples[samples < len(values) - 1])
    )
