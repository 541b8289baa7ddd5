"""The recorded footsteps, split as every walker study splits them."""

from dataclasses import dataclass

import numpy as np

from tests.data_folder import DATA


@dataclass(frozen=True)
class Person:
    name: str
    enrolled: list  # the first half of the first walk, both feet, in order of time
    second_half: list
    later_walks: list  # of lists of steps
    strikes: np.ndarray  # s, at which each step of the first walk began
    tuning: bool  # every second person: only their steps were scored while settings were chosen


def load_people(folder=DATA):
    with np.load(folder / "footsteps" / "gaitpdb_steps.npz") as file:
        steps = np.split(file["signal"].astype(float), file["offsets"][1:-1])
        names, owner = np.unique(file["person"], return_inverse=True)
        session, start = file["session"], file["start"]
    people = []
    for number, name in enumerate(names.tolist()):
        own = np.flatnonzero(owner == number)
        own = own[np.argsort(start[own], kind="stable")]
        walks = [own[session[own] == each] for each in np.unique(session[own])]
        first, *later = ([steps[i] for i in walk] for walk in walks)
        half = len(first) // 2
        strikes = start[walks[0]] / 100
        people.append(Person(name, first[:half], first[half:], later, strikes, number % 2 == 0))
    return people


def in_groups(steps, size):
    """Runs of consecutive steps that do not overlap."""
    return [steps[start : start + size] for start in range(0, len(steps) - size + 1, size)]
