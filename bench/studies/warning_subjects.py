"""The recorded walks of the warning study, each with a prior fitted without its walker."""

from bench.studies.priors import prior_without, recorded
from firmware_sim.scenarios.trials import Subject

SHORTEST = 10  # s; a shorter walk ends before an obstacle has been approached


def load_subjects():
    return [
        Subject.of(walk, walk.person, prior_without(walk.person))
        for walk in recorded("walks")
        if walk.t[-1] - walk.t[0] >= SHORTEST
    ]
