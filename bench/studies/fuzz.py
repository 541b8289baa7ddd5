"""Fuzzes the native and MVN decoders under the address and undefined-behaviour sanitizers.

    python -m bench.studies.fuzz [INPUTS]      # for each decoder; 1,000,000 by default

Only bridge/wire is compiled, in a copy under build/, so the checkout's own build is left alone.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
COPY = ROOT / "build" / "fuzz"
SOURCES = (
    "setup.py",
    "tripcore/**/*.pxd",
    "tripcore/**/__init__.py",
    "bridge/__init__.py",
    "bridge/wire/*.py",
    "bridge/wire/*.p[xy][dx]",
)
RUN = """
import sys, bridge.wire
bridge.wire.__path__[:] = [sys.argv[1]]
from tests.link import fuzz
assert sys.modules["bridge.wire.decoder"].__file__.startswith(sys.argv[1])
for name in fuzz.STREAMS:
    outcomes = fuzz.fuzz(name, int(sys.argv[2]))
    print(name, outcomes.total(), "damaged inputs:", dict(outcomes.most_common()), flush=True)
"""


def build():
    for source in (path for pattern in SOURCES for path in ROOT.glob(pattern)):
        target = COPY / source.relative_to(ROOT)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target)
    (COPY / "setup.cfg").write_text("[options]\npackages = bridge.wire\n")
    command = [sys.executable, "setup.py", "-q", "build_ext", "--inplace"]
    subprocess.run(command, cwd=COPY, env=os.environ | {"TRIPCORE_SANITIZE": "1"}, check=True)


def main(inputs="1000000"):
    build()
    runtime = subprocess.check_output(["gcc", "-print-file-name=libasan.so"], text=True).strip()
    settings = {"LD_PRELOAD": runtime, "ASAN_OPTIONS": "detect_leaks=0", "PYTHONMALLOC": "malloc"}
    command = [sys.executable, "-c", RUN, str(COPY / "bridge/wire"), inputs]
    sys.exit(subprocess.run(command, cwd=ROOT, env=os.environ | settings).returncode)


if __name__ == "__main__":
    main(*sys.argv[1:])
