from collections import Counter

import numpy as np
import pytest

from bench.studies.floor_truth import pair_up
from firmware_sim.floor.film import SimulatedFloor
from firmware_sim.floor.forces import generated_steps
from firmware_sim.floor.routes import Placement
from tests.walker.floors import (
    LAYOUT,
    cut,
    floor_gallery,
    known_gains,
    level_errors,
    record,
    route,
    sound,
)  # fmt: skip
from tripcore import InputError
from tripcore.walker.floor.gains import StripeGains
from tripcore.walker.floor.layout import Layout
from tripcore.walker.floor.reader import FloorReader

FORCE = generated_steps(0, 1)[0]


def one_step(x, y, heading=0.0):
    return record([Placement(1.0, np.array([x, y]), heading, FORCE)])


def test_the_simulated_film_feels_change_and_fades_with_distance(monkeypatch):
    monkeypatch.setattr("firmware_sim.floor.film.HUM", 0)
    floor = SimulatedFloor(LAYOUT, noise=0)
    held = np.full(100, 700.0)
    near, far = (
        np.diff(floor.record([Placement(1.0, np.array([1.05, y]), 0, held)])[:, 3]) for y in (1, 9)
    )
    assert abs(near[102:198]).max() < 1e-6 < near[99]
    assert far[99] / near[99] == pytest.approx(np.exp(-0.03 * 8))


@pytest.mark.parametrize(
    "layout",
    [LAYOUT, Layout(28, 26, 0.33, rate=200, mains=60), Layout(mains=60, sensitivity=1e-3),
     Layout(time_constant=0.1), Layout(rate=500)],
)  # fmt: skip
def test_steps_are_found_placed_and_on_one_track(layout):
    placements = route(1, 60, layout=layout)
    footfalls = cut(record(placements, layout), layout)
    pairs = pair_up(placements, footfalls)
    assert (pairs >= 0).sum() >= 59 and (pairs < 0).sum() <= 1
    assert len(sound(footfalls)) >= 54 and {step.track for step in sound(footfalls)} == {1}


@pytest.mark.parametrize(("x", "y", "stripes"), [(4.65, 4.65, 2), (4.5, 4.65, 3), (4.5, 4.5, 4)])
def test_a_step_on_a_crossing_is_put_back_together(x, y, stripes):
    (step,) = cut(one_step(x, y), gains=known_gains())
    (whole,) = cut(one_step(3.15, 6.15), gains=known_gains())
    assert len(step.stripes) == stripes and whole.cell == (10, 20)
    assert abs(step.force[:80] - whole.force[:80]).max() < 0.08 * whole.force.max()


def test_gains_are_evened_out():
    placements = route(1, 40)
    unlearned = StripeGains(LAYOUT)
    unlearned.state[1:] = 0
    rough, even = (
        level_errors(placements, cut(record(placements), gains=gains))
        for gains in (unlearned, known_gains())
    )
    assert len(even) > 1.2 * len(rough)
    assert np.ptp(np.quantile(even, [0.1, 0.9])) < 0.6 * np.ptp(np.quantile(rough, [0.1, 0.9]))


def test_datagram_sizes_change_nothing():
    signal, reader = record(route(0)), FloorReader(LAYOUT)
    parts = [step for part in np.array_split(signal, 333) for step in reader.feed(part)]
    for one, other in zip(cut(signal), parts + reader.finish(), strict=True):
        np.testing.assert_array_equal(one.force, other.force)


@pytest.mark.parametrize("crowd", [2, 3])
def test_people_who_walk_at_once_are_each_named(crowd):
    signal = record([step for person in range(crowd) for step in route(person, 40)])
    tracks = {}
    for step in sound(cut(signal, gains=known_gains())):
        tracks.setdefault(step.track, []).append(step.force)
    named = Counter()
    for steps in tracks.values():
        named[floor_gallery().identify(steps).name] += len(steps)
    assert all(named[name] >= 10 for name in "ABC"[:crowd])


def test_an_empty_floor_with_spikes_has_no_steps():
    signal = record([Placement(60.0, np.zeros(2), 0, np.zeros(1))])
    signal[1000::500, [5, 40]] += 300
    assert cut(signal) == []


def test_standing_is_no_sound_step():
    force = np.concatenate([FORCE[:35], np.full(500, FORCE[35]), FORCE[35:]])
    assert not sound(cut(record([Placement(1.0, np.array([4.65, 4.65]), 0, force)])))


def test_a_recording_may_start_in_mid_walk():
    assert len(sound(cut(record(route(0, 40))[437:]))) >= 28


@pytest.mark.parametrize("stripe", [14, 15, 45])
@pytest.mark.parametrize("noise", [0, 1])
def test_a_step_on_a_dead_stripe_is_not_used(stripe, noise):
    signal, reader = one_step(4.5, 4.65), FloorReader(LAYOUT, known_gains())
    signal[:, stripe] = np.random.default_rng(0).normal(0, noise, len(signal))
    footfalls = reader.feed(signal)
    assert reader.dead_stripes == ([] if noise else [LAYOUT.stripe_name(stripe)])
    assert not sound(footfalls + reader.finish())


def test_lost_or_clipped_samples_spoil_the_step():
    signal = one_step(4.65, 4.65)
    assert sound(cut(signal))
    assert not sound(cut(np.clip(signal, -45, 45)))
    signal[135] = np.nan
    assert [step.fault for step in cut(signal)] == ["with samples missing"]


def test_wild_values_do_not_blind_the_floor():
    signal = record(route(0, 30))
    signal[100], signal[110] = 1e300, -np.inf
    assert len(sound(cut(signal))) >= 20


def test_bad_layouts_and_signals():
    with pytest.raises(InputError, match=r"floor\.rate"):
        Layout(rate=float("nan"))
    with pytest.raises(InputError, match="64 stripes"):
        FloorReader(LAYOUT).feed(np.zeros((10, 63)))
    with pytest.raises(InputError, match="another number of stripes"):
        StripeGains(Layout(x_stripes=20), known_gains().state)
    with pytest.raises(InputError, match="damaged"):
        StripeGains(LAYOUT, known_gains().state * np.nan)
