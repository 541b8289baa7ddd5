import pytest

from firmware_sim.walks import generated_walk


@pytest.fixture(scope="session")
def walk():
    return generated_walk(4, speed=1.0, seed=3)
