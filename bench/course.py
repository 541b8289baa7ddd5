"""A simulated walk past boxes, with the full feed: the workload of the whole-tick benchmarks."""

from functools import cache

from firmware_sim.camera import D435
from firmware_sim.scene import Scene
from firmware_sim.walks import generated_walk
from tests.controller.walking import Stroll, box_in_the_way

PARTS = ("left_toe", "right_toe", "left_rotation", "right_rotation", "pelvis", "pelvis_rotation")


@cache
def course(seconds):
    """For each sample: `add_depth`'s arguments or None, `tick`'s arguments, and its keywords."""
    walk = generated_walk(seconds, speed=1.1, seed=11)
    boxes = [box_in_the_way(walk, t, height=0.08)[0].boxes[0] for t in range(3, seconds - 1, 2)]
    stroll = Stroll(None, walk, Scene(boxes), D435)
    return [
        (
            stroll.frame(row)[:3] if row % 4 == 3 else None,
            stroll.sample(row),
            {name: getattr(walk, name)[row] for name in PARTS},
        )
        for row in range(len(walk.t))
    ]
