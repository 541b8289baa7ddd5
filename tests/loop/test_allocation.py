"""The running loop allocates nothing, as counted from outside by a preloaded library."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
pytestmark = pytest.mark.skipif(
    "asan" in os.environ.get("LD_PRELOAD", ""), reason="the sanitizer has taken malloc's place"
)


@pytest.fixture(scope="module")
def count(tmp_path_factory):
    shim = tmp_path_factory.mktemp("shim") / "lockstep.so"
    subprocess.run(["cc", "-O1", "-shared", "-fPIC", HERE / "lockstep.c", "-o", shim], check=True)

    def run(ticks, plant_in=0, on_xsens_side=0):
        command = [sys.executable, "-m", "tests.loop.count_allocations"]
        command += map(str, (ticks, plant_in, on_xsens_side))
        # Python's own allocator would hide small objects from malloc.
        environment = {**os.environ, "LD_PRELOAD": str(shim), "PYTHONMALLOC": "malloc"}
        output = subprocess.check_output(command, env=environment, cwd=HERE.parents[1], timeout=300)
        return json.loads(output)

    return run


def test_ten_thousand_ticks_allocate_nothing(count):
    result = count(10_000)
    assert result["allocations"] == 0
    assert result["verdicts"] >= 10_000 and result["samples"] > 9_500
    assert result["levels"] == [0, 1, 2, 3] and result["walkers"] == [0, 1]
    assert result["commands"] == 17 and result["advised"] > 0 and result["with_fresh_depth"] > 8_000


def test_the_xsens_side_allocates_nothing(count):
    result = count(700, on_xsens_side=1)
    assert result["allocations"] == 0 and result["advised"] > 0


def test_the_counter_catches_one_planted_allocation(count):
    assert count(100, plant_in=50)["allocations"] == 1
