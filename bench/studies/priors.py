"""The recorded walks, and for each person a prior that was fitted without them.

A prior takes minutes to fit, so they are kept in build/priors. Empty it when the predictor changes.
"""

import logging
from dataclasses import replace
from functools import cache
from pathlib import Path

from bridge.labfiles import read_walk
from firmware_sim.evaluation import deal_people
from firmware_sim.people import SET_AND_PERSON, person_by_pattern
from tests.data_folder import DATA
from tripcore.gait.profile import Profile
from tripcore.gait.training import fit_prior
from tripcore.series import part_of

KEPT = Path("build/priors")
FOLDS = 8
ENDS = {"moore_15_post": 55}  # s, before the walker steps off the belt


@cache
def recorded(folder):
    """The walks of `walks` or `overground`."""
    logging.disable(logging.WARNING)  # of gaps in the files
    walks = []
    for path in sorted((DATA / folder).glob("*.npz")):
        walk = read_walk(path)
        walk = part_of(walk, slice(walk.t.searchsorted(walk.t[0] + ENDS.get(path.stem, 1e9))))
        person = walk.person or person_by_pattern(path.stem, SET_AND_PERSON)
        walks.append(replace(walk, person=person))
    return walks


def prior_without(person):
    return fold_prior(next(fold for fold, people in enumerate(_folds()) if person in people))


@cache
def fold_prior(fold):
    path = KEPT / f"fold{fold}.npz"
    if not path.exists():
        KEPT.mkdir(parents=True, exist_ok=True)
        fit_prior([walk for walk in _everything() if walk.person not in _folds()[fold]]).save(path)
    return Profile.load(path)


def _everything():
    return recorded("walks") + recorded("overground")


@cache
def _folds():
    return deal_people(_everything(), FOLDS)
