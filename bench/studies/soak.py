"""`python -m bench.studies.soak [HOURS]`: a simulated day through one controller.

Each minute is a new generated walk on a belt, with a box in the way and a 424 x 240
frame five times a second. The clock is a 32-bit count of milliseconds, as MVN's is, and wraps
halfway. After each hour the same two-minute walk is scored.
"""

import sys
from dataclasses import replace

import numpy as np
import psutil

from firmware_sim.contact import Truth
from firmware_sim.landings import mean_of, score
from firmware_sim.scenarios.placing import in_path, swinging_at
from firmware_sim.scene import Box, Scene
from firmware_sim.walks import generated_walk, in_ground_frame
from tests.controller.walking import Stroll
from tripcore import Controller, Level

SPEED = 1.0
WRAP = 2**32 / 1000  # s
PROBE = generated_walk(120, speed=SPEED, seed=1000)


def walk_a_minute(controller, walk, start):
    """Whether its box was warned of 450 ms ahead, and the levels while no box was near."""
    truth = Truth(in_ground_frame(walk))
    box = in_path(truth, *swinging_at(truth, 50), Box(0, 0, 0.15, 0.3, 0.2))
    stroll = Stroll(None, walk, Scene([box]))
    levels = np.zeros(len(walk.t), int)
    for row, t in enumerate((start + walk.t) % WRAP):
        if row % 12 == 0:
            controller.add_depth(t, *stroll.frame(row)[1:])
        levels[row] = controller.tick(t, *stroll.sample(row)[1:]).level
    before = truth.passage(box).time - walk.t
    return (levels[(before > 0) & (before < 0.45)] >= Level.CAUTION).all(), levels[300:2700]


def main(hours):
    controller, clock = Controller(), WRAP - hours * 1800
    print("hour  km  memory, MB  error at 300 ms, cm  boxes warned of  clear on empty floor")
    for hour in range(hours):
        warned, levels = [], []
        for minute in range(58):
            walk = generated_walk(60, speed=SPEED, seed=60 * hour + minute)
            in_time, quiet = walk_a_minute(controller, walk, clock + 60 * minute)
            warned.append(in_time)
            levels.append(quiet)
        verdicts = controller.run(replace(PROBE, t=PROBE.t + (clock + 3480) % WRAP))
        clock += 3600
        print(
            f"{hour + 1:4} {(hour + 1) * 3.6 * SPEED:3.0f} "
            f"{psutil.Process().memory_info().rss / 1e6:11.1f} "
            f"{100 * mean_of(score(PROBE, verdicts, 0.3)['error'][2:]):20.2f} "
            f"{sum(warned):13}/58 {np.mean(np.equal(levels, Level.CLEAR)):21.2%}",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 24)
