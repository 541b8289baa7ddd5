"""The recorded walks of the warning study, each with a prior fitted without its walker."""

import os
from pathlib import Path

from bridge.labfiles import read_walk
from firmware_sim.people import SET_AND_PERSON, with_people
from firmware_sim.scenarios.trials import Subject
from tripcore.gait.profile import Profile
from tripcore.gait.training import fit_prior
from tripcore.series import part_of

SHORTEST = 10  # s; a shorter walk ends before an obstacle has been approached
ENDS = {"moore_15_post": 55}  # s, before the walker steps off the belt


def load_subjects(priors: Path | None = None):
    """Priors are kept in the folder `priors`, if one is given, for the next run."""
    folder = Path(os.environ.get("TRIPCORE_DATA", "../shared/data")) / "walks"
    walks = with_people([read_walk(path) for path in sorted(folder.glob("*.npz"))], SET_AND_PERSON)
    subjects, fitted = [], {}
    for walk in walks:
        if walk.t[-1] - walk.t[0] >= SHORTEST:
            person = walk.person
            if person not in fitted:
                fitted[person] = _prior_without(person, walks, priors)
            subjects.append(Subject.of(_trimmed(walk), person, fitted[person]))
    return subjects


def _prior_without(person, walks, folder):
    path = folder / f"without_{person}.npz" if folder else None
    if path and path.exists():
        return Profile.load(path)
    prior = fit_prior([walk for walk in walks if walk.person != person])
    if path:
        folder.mkdir(exist_ok=True)
        prior.save(path)
    return prior


def _trimmed(walk):
    end = walk.t[0] + ENDS.get(walk.name.partition(".")[0], float("inf"))
    return part_of(walk, slice(walk.t.searchsorted(end)))
