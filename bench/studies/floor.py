"""The simulated floor's figures in docs/walkers.md: `python -m bench.studies.floor` (a minute)."""

import numpy as np

from bench.studies.floor_truth import pair_up
from bench.studies.footsteps import in_groups, load_people
from firmware_sim.floor.film import SimulatedFloor
from firmware_sim.floor.routes import wander
from tripcore.walker.floor.gains import StripeGains
from tripcore.walker.floor.layout import Layout
from tripcore.walker.floor.reader import FloorReader
from tripcore.walker.gallery import Gallery

LAYOUT = Layout()


def cut(signal, gains):
    reader = FloorReader(LAYOUT, gains)
    return reader.feed(signal) + reader.finish()


def study(people, noise, crowds):
    floor, gains = SimulatedFloor(LAYOUT, seed=1, noise=noise), StripeGains(LAYOUT)
    signals = [
        floor.record(wander(LAYOUT, person.enrolled, seed, person.strikes[: len(person.enrolled)]))
        for seed, person in enumerate(people, 1000)
    ]
    for _ in range(2):  # as `enroll` does: the first pass only learns the gains
        enrolled = [[step.force for step in cut(each, gains) if not step.fault] for each in signals]
    gallery = Gallery.enroll({p.name: steps for p, steps in zip(people, enrolled, strict=True)})

    for crowd in crowds:
        placed, found, right = 0, [], {}
        for first in range(len(people)):
            walkers = [people[first - k] for k in range(crowd)]
            count = min(len(person.second_half) for person in walkers)
            routes = [
                wander(LAYOUT, p.second_half[:count], 2000 + 3 * first + k,
                       p.strikes[len(p.enrolled) :][:count])
                for k, p in enumerate(walkers)
            ]  # fmt: skip
            placements = [each for route in routes for each in route]
            footfalls = cut(floor.record(placements), StripeGains(LAYOUT, gains.state))
            placed, tracks = placed + len(placements), {}
            for step, index in zip(footfalls, pair_up(placements, footfalls), strict=True):
                found.append((index >= 0, not step.fault, len(step.stripes) > 2))
                if not step.fault:  # a false step belongs to nobody, and so counts as wrong
                    walker = walkers[index // count].name if index >= 0 else None
                    tracks.setdefault(step.track, []).append((step.force, walker))
            for method in ("default", "paper"):
                for size in (1, 5):
                    for group in (g for track in tracks.values() for g in in_groups(track, size)):
                        forces, names = zip(*group, strict=True)
                        best = gallery.identify(forces, method=method).best
                        right.setdefault((method, size), []).append(2 * names.count(best) > size)
        true, sound, crossing = np.array(found).T
        yield {
            "found": true.sum() / placed,
            "false": 1 - true.mean(),
            "kept": (true & sound).sum() / placed,
            "on crossings": crossing.mean(),
            **{f"{method} x{size}": np.mean(hits) for (method, size), hits in right.items()},
        }


def main():
    people = [person for person in load_people() if not person.tuning][:37]
    for noise, crowds in ((1.0, (1, 2, 3)), (2.0, (1,)), (3.0, (1,))):
        for crowd, figures in zip(crowds, study(people, noise, crowds), strict=True):
            shares = ", ".join(f"{name} {share:.1%}" for name, share in figures.items())
            print(f"{crowd} at once, noise {noise} N: {shares}", flush=True)


if __name__ == "__main__":
    main()
