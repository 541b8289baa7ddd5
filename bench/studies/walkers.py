"""The gallery's figures in docs/walkers.md: `python -m bench.studies.walkers` (two minutes)."""

from dataclasses import replace
from itertools import product

import numpy as np

from bench.studies.footsteps import in_groups, load_people
from tripcore.walker.gallery import Gallery
from tripcore.walker.paper import PaperModel, PaperSettings
from tripcore.walker.steps import Steps


def enrol(people):
    return Gallery.enroll({person.name: person.enrolled for person in people})


def default(people, rate=100.0):
    gallery = enrol(people)
    return lambda steps: gallery.identify(steps, rate).best


def paper(people, settings=None):
    model = PaperModel([Steps.pack(person.enrolled, 100) for person in people], settings)
    return lambda steps: people[model.log_likelihoods(Steps.pack(steps, 100)).sum(0).argmax()].name


def hits(identify, people, walks=lambda person: [person.second_half], sizes=(1, 5)):
    """Rows of (steps in the trial, of a tuning person, right)."""
    return [
        (size, person.tuning, identify(group) == person.name)
        for size, person in product(sizes, people)
        for walk in walks(person)
        for group in in_groups(walk, size)
    ]


def report(label, rows):
    size, tuning, right = np.array(rows).T
    cells = [
        f"{right[size == n].mean():7.2%} ({right[(size == n) & (tuning == 0)].mean():7.2%})"
        for n in np.unique(size)
    ]
    print(f"{label:62}", *cells, flush=True)


def changed(people, enrolled=lambda step: step, probe=lambda step: step):
    return [
        replace(p, enrolled=[*map(enrolled, p.enrolled)], second_half=[*map(probe, p.second_half)])
        for p in people
    ]


def at_rate(step, rate):
    return np.interp(np.arange(0, len(step) - 1, 100 / rate), np.arange(len(step)), step)


def at_speed(step, stretch):
    """A model: 17% quicker gives peaks 8% and 5% higher, and a valley 13% lower."""
    phase = np.linspace(0, 1, round(len(step) * stretch))
    bumps = np.exp(-0.5 * ((phase[:, None] - [0.23, 0.5, 0.77]) / [0.1, 0.12, 0.08]) ** 2)
    shape = 1 + (1 - stretch) / 0.17 * bumps @ [0.09, -0.13, 0.06]
    return np.interp(phase, np.linspace(0, 1, len(step)), step) * shape


def by_pace(person, enrolled, probe):
    """Shares of the first walk's steps, from the quickest (0) to the slowest (1)."""
    steps = sorted(person.enrolled + person.second_half, key=len)
    first, second = (steps[int(a * len(steps)) : int(b * len(steps))] for a, b in (enrolled, probe))
    return replace(person, enrolled=first, second_half=second)


def in_galleries(people, size, method=default, **options):
    order = np.random.default_rng(size).permutation(len(people))
    casts = in_groups([people[i] for i in order], size)
    return [row for cast in casts for row in hits(method(cast), cast, **options)]


def search_paper(people):
    tuning = [person for person in people if person.tuning]
    probes = Steps.pack([step for person in tuning for step in person.second_half], 100)
    truth = np.repeat(np.arange(len(tuning)), [len(person.second_half) for person in tuning])
    enrolled = [Steps.pack(person.enrolled, 100) for person in tuning]

    def accuracy(settings):
        return np.mean(PaperModel(enrolled, settings).log_likelihoods(probes).argmax(1) == truth)

    grid = product((3, 6, 9, 15, 21), (3, 6, 12, 24), (128, 256, 512, 1024))
    return max((PaperSettings(w, w // 3, *rest) for w, *rest in grid), key=accuracy)


def strangers(people, size, enrolled_steps=None, steps=5, later=False):
    """At the shipped threshold. Each gallery meets up to 15 strangers."""
    random, rows, sure = np.random.default_rng(size), [], []
    cut = [replace(person, enrolled=person.enrolled[:enrolled_steps]) for person in people]
    for _ in range(max(7, 150 // size)):
        cast = [cut[i] for i in random.permutation(len(cut))]
        gallery = enrol(cast[:size])
        for place, person in enumerate(cast[: size + min(2 * size, 15)]):
            for walk in person.later_walks[:1] if later else [person.second_half]:
                matches = [gallery.identify(group) for group in in_groups(walk, steps)]
                rows += [(place < size, person.tuning, m.name is None) for m in matches]
                sure += [m.name == person.name for m in matches if m.confidence >= 0.95]
    label = f"{size} x {enrolled_steps or 'all'} steps, {steps} asked{', later' * later}"
    report(f"{label} (right when sure: {np.mean(sure):.1%})", rows)


def main():
    people = load_people()
    returning = [person for person in people if person.later_walks]
    searched = search_paper(people)
    print(f"Best for the paper's method: {searched}")
    print("Nearest name right from one step, and five (in brackets: people not used for tuning)")
    methods = {"default": default, "paper": paper, "searched paper": lambda p: paper(p, searched)}
    for name, method in methods.items():
        identify = method(people)
        report(f"{name}: 105 people, second half", hits(identify, people))
        for cast, ask in ((returning, method(returning)), (people, identify)):
            label = f"{name}: gallery of {len(cast)}"
            report(f"{label}, next walk", hits(ask, returning, lambda p: p.later_walks[:1]))
            report(f"{label}, all later walks", hits(ask, returning, lambda p: p.later_walks))
        report(f"{name}: random trios", in_galleries(people, 3, method))
        even = changed(people, *[lambda step: step / step.mean()] * 2)
        report(f"{name}: each step divided by its mean", hits(method(even), even))

    few = [replace(person, enrolled=person.enrolled[:10]) for person in people]
    for size in (2, 10, 105):
        report(f"galleries of {size}, first 10 steps", in_galleries(few, size))
    for rate in (50, 1000):
        sampled = changed(people, probe=lambda step, rate=rate: at_rate(step, rate))
        report(f"asked at {rate} Hz", hits(default(people, rate), sampled))
    for stretch in (0.83, 1.17):
        paced = changed(people, probe=lambda step, stretch=stretch: at_speed(step, stretch))
        report(f"galleries of 10, modelled stance x {stretch}", in_galleries(paced, 10))
    for enrolled, probe in (
        ((0.25, 0.75), (0, 0.1)), ((0.25, 0.75), (0.9, 1)), ((0.75, 1), (0, 0.25)),
        ((0, 0.25), (0.75, 1)),
    ):  # fmt: skip
        paced = [by_pace(person, enrolled, probe) for person in people]
        ratio = np.mean(
            [np.mean([*map(len, p.second_half)]) / np.mean([*map(len, p.enrolled)]) for p in paced]
        )
        label = f"galleries of 10, pace {enrolled} -> {probe}: x {ratio:.2f}"
        report(label, in_galleries(paced, 10))

    print("Rejected: strangers, then enrolled people")
    for steps, size in product((None, 25, 10), (2, 10, 50, 90)):
        strangers(people, size, steps)
    strangers(people, 50, steps=1)
    strangers(returning, 16, later=True)


if __name__ == "__main__":
    main()
