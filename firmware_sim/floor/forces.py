"""Generated footstep forces, for trying the floor without recordings. No figure rests on them."""

import numpy as np

from tripcore.walk import Floats


def generated_steps(person: int, count: int, seed: int = 0, rate_hz: float = 100.0) -> list[Floats]:
    """Vertical force in newtons, feet in turn. `person` fixes the gait, `seed` its variation."""
    build = np.random.default_rng([person, 0])
    weight, stance = build.uniform(500, 1000), build.uniform(0.6, 0.8)
    # Sine terms: the first and third make the two peaks, the rest are personal.
    gait = np.array([1.1, 0, 0.42, 0, 0.1, 0, 0.03, 0]) + build.normal(0, 0.15, 8) / np.arange(
        2, 10
    )
    feet = gait + build.normal(0, 0.008, (2, 8))
    random = np.random.default_rng([person, 1, seed])
    steps = []
    for number in range(count):
        samples = stance * random.normal(1, 0.02) * rate_hz
        phase = np.arange(random.uniform(0, 1), samples) / samples
        terms = feet[number % 2] + random.normal(0, 0.005, 8)
        steps.append(weight * np.sin(np.pi * np.outer(phase, np.arange(1, 9))) @ terms)
    return steps
