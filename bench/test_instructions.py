"""Instructions in each stage of the tick, counted by callgrind: a gate that noise cannot move.

Counts are those of GCC 12's AVX2 code, which is what valgrind's processor runs. A budget is about
1.4 times the mean count of a call, so another compiler passes and doubled work does not.
"""

import pickle
import platform
import re
import shutil
import subprocess
import sys

import pytest

from bench.course import course

SECONDS = 6
BUDGETS = {
    "Core_observe": 60_000,
    "Core_decide": 160_000,
    "Predictor_learn": 3_000,
    "Core_merge": 4_300_000,
}
WORKLOAD = """
import pickle, sys, tripcore
controller = tripcore.Controller()
for frame, sample, parts in pickle.load(sys.stdin.buffer):
    controller.tick(*sample, **parts)
    if frame:
        controller.add_depth(*frame)
"""

pytestmark = pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("valgrind"),
    reason="the budgets are for valgrind on x86-64",
)


@pytest.fixture(scope="module")
def counts(tmp_path_factory):
    out = tmp_path_factory.mktemp("callgrind") / "out"
    callgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={out}", "--quiet"]
    command = [*callgrind, "--toggle-collect=*Core_apply", sys.executable, "-c", WORKLOAD]
    subprocess.run(command, input=pickle.dumps(course(SECONDS)), check=True)
    annotate = ["callgrind_annotate", "--inclusive=yes", "--threshold=100", "--auto=no", out]
    return subprocess.run(annotate, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("stage", BUDGETS)
def test_instructions(counts, stage, capsys):
    total = re.search(rf"^ *([\d,]+) .*:__pyx_f_\w+{stage}\b", counts, re.MULTILINE)[1]
    calls = sum(bool(frame) or stage != "Core_merge" for frame, *_ in course(SECONDS))
    each = int(total.replace(",", "")) // calls
    with capsys.disabled():
        print(f"\n{stage}: {each:,} instructions a call, of {BUDGETS[stage]:,}", end=" ")
    assert each <= BUDGETS[stage]
