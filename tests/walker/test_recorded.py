"""The figures of docs/walkers.md must not fall. The studies print them in full."""

import numpy as np
import pytest

from bench.studies import floor, walkers
from bench.studies.footsteps import in_groups, load_people


@pytest.fixture(scope="module")
def people(data):
    return load_people(data)


def accuracy(rows):
    return np.mean([right for *_, right in rows])


def test_105_people(people):
    identify = walkers.default(people)
    assert accuracy(walkers.hits(identify, people, sizes=[1])) > 0.94
    assert accuracy(walkers.hits(identify, people, sizes=[5])) > 0.992
    assert accuracy(walkers.hits(identify, people, lambda p: p.later_walks[:1], [5])) > 0.94


@pytest.mark.parametrize("stretch", [0.83, 1.17])
def test_another_speed(people, stretch):
    paced = walkers.changed(people[:30], probe=lambda step: walkers.at_speed(step, stretch))
    assert accuracy(walkers.in_galleries(paced, 10, sizes=[1])) > 0.9


@pytest.mark.parametrize("size", [2, 10, 70])
def test_strangers_at_every_size_of_gallery(people, size):
    enrolled, strangers = [], []
    for cast in in_groups(people[:70], size):
        gallery = walkers.enrol(cast)
        for answers, tried in ((enrolled, cast), (strangers, people[70:])):
            groups = [group for person in tried for group in in_groups(person.second_half, 5)]
            answers += [
                gallery.identify(g).name is None for g in groups[:: 1 + len(groups) // (30 * size)]
            ]
    assert np.mean(enrolled) <= 0.05 and np.mean(strangers) >= 0.95


def test_through_the_simulated_floor(people):
    (figures,) = floor.study(people[1:13:2], noise=1.0, crowds=[1])
    assert figures["found"] > 0.99 and figures["false"] < 0.01
    assert figures["default x1"] > 0.9 and figures["default x5"] > 0.98
