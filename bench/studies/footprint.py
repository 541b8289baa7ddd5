"""`python -m bench.studies.footprint COMMAND...`: run `tripcore COMMAND...`, and give the CPU and
memory of each of its processes, from 10 s after the start until it ends."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil

SETTLING, PERIOD = 10, 5  # s


def main(arguments):
    command = subprocess.Popen([sys.executable, "-m", "tripcore_cli", *arguments])
    parent, readings = psutil.Process(command.pid), {}
    time.sleep(SETTLING)
    while command.poll() is None:
        with suppress(psutil.Error, IndexError):  # it ended meanwhile
            for process in (parent, *parent.children()):
                name = "main" if process == parent else process.cmdline()[-2]
                memory = process.memory_full_info().pss / 1e6  # shared pages are counted once
                reading = time.monotonic(), sum(process.cpu_times()[:2]), memory
                readings.setdefault((name, process.pid), []).append(reading)
        time.sleep(PERIOD)
    # The very last reading is left out: it may catch the processes as they end.
    for (name, _), (first, *_, last, _) in readings.items():
        cores = (last[1] - first[1]) / (last[0] - first[0])
        print(f"{name:12} {cores:.3f} cores, {first[2]:.0f} MB at first and {last[2]:.0f} at last")


if __name__ == "__main__":
    main(sys.argv[1:])
