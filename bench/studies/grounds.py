"""The figures of docs/ground.md: an exoskeleton's gaits at kerbs, stairs, ramps, rugs and drops.

    python -m bench.studies.grounds [PART]... [--seed N] [--trials N] [--large] [--tilt DEGREES]

The truth comes from the scene and the generated walk alone.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from firmware_sim.rooms import Ramp
from firmware_sim.scenarios import grounds
from firmware_sim.scenarios.playing import SMALL_VIDEO, Setup, Video, play
from firmware_sim.walks.climbing import HEEL, TIP
from tripcore import Ground, Level

SETUPS = {"planned": Setup(planned=True), "no plan": Setup()}
NAMED_BY, DOWN_BY = 1.0, 0.5  # m from the first edge
CAUTION_HELD = 0.35  # s for which a warning of the edge outlasts the landing
LAST_STEP = 0.6  # m


@dataclass(frozen=True)
class Camera:
    video: Video
    aimed: bool  # while the wearer stands, so that its tilt allows for the trunk's lean


def filmed(staged, camera, setups=None):
    lean = np.degrees(staged.stepped.gait.lean) * camera.aimed
    mounted = replace(camera.video, degrees_down=camera.video.degrees_down - lean)
    return play(staged.trial, setups or list(SETUPS.values()), mounted)


def toe_reach(staged):
    walk = staged.stepped.walk
    return np.maximum(walk.left_ankle[:, 0], walk.right_ankle[:, 0]) + TIP


def measures(staged, run, kind):
    """Whether the kind is right at its distance, and the errors there."""
    ground, by = staged.ground, DOWN_BY if kind == "stairs down" else NAMED_BY
    gap = ground.x - toe_reach(staged)
    row = np.argmax(gap < by)
    found, distance, rise, run_, slope = run.log["ground"][row]
    right = found == Ground[kind.upper().replace(" ", "_")]
    yield "right kind, %", 100 * right
    if kind == "stairs down":
        early = run.log["ground"][np.argmax(gap < NAMED_BY), 0]
        yield "a step or stairs down by 1 m, %", 100 * (early in (Ground.STEP_DOWN, found))
    if right:
        yield "distance, mm", 1000 * abs(distance - gap[row])
        if isinstance(ground, Ramp):
            yield "slope, degrees", abs(np.degrees(np.arctan(slope) - np.arctan(ground.slope)))
        else:
            yield "rise, mm", 1000 * abs(rise - ground.rise)
            if ground.count > 1:
                yield "run, mm", 1000 * abs(run_ - ground.run)


def taking(kind, seed, camera):
    staged = grounds.taking(kind, seed)
    runs = filmed(staged, camera)
    yield from measures(staged, runs[1], kind)
    ground, steps = staged.ground, staged.stepped.steps
    if isinstance(ground, Ramp):
        steps = [s for s in steps if s.end[0] > ground.x - 0.5]
    elif ground.count > 1:  # from the second tread
        steps = [s for s in steps if abs(s.levels[1] - ground.base) > 1.5 * abs(ground.rise)]
    if not isinstance(ground, Ramp):
        steps = [s for s in steps if s.levels[0] != s.levels[1]]
    for name, run in zip(SETUPS, runs, strict=True):
        for trigger, swing in (run.rows_of(step) for step in steps):
            yield f"{name}: trip, %", 100 * (run.log["level"][swing] == Level.TRIP).any()
            yield f"{name}: clear, %", 100 * (run.log["level"][trigger] == Level.CLEAR)


def meeting(staged, camera):
    for name, run in zip(SETUPS, filmed(staged, camera), strict=True):
        trigger, _ = run.rows_of(staged.last)
        yield f"{name}: clear, %", 100 * (run.log["level"][trigger] == Level.CLEAR)
        yield f"{name}: warned, %", 100 * (run.log["level"][trigger] >= Level.CAUTION)


def rug(_, seed, camera):
    staged = grounds.onto_a_rug(seed)
    walk = staged.stepped.walk
    rear = np.minimum(walk.left_ankle[:, 0], walk.right_ankle[:, 0]) + HEEL
    both_on = next(
        s.lands for s in staged.stepped.steps if np.interp(s.lands, walk.t, rear) > staged.ground.x
    )
    for name, run in zip(SETUPS, filmed(staged, camera), strict=True):
        warned = run.log["level"] >= Level.CAUTION
        yield f"{name}: stop, %", 100 * run.log["stop"].any()
        yield f"{name}: not level, %", 100 * (run.log["ground"][:, 0] > Ground.LEVEL).any()
        yield f"{name}: warned at the edge, %", 100 * warned[walk.t <= both_on].any()
        on_it = walk.t > both_on + CAUTION_HELD
        leaving = toe_reach(staged) > staged.ground.x + staged.ground.landing - LAST_STEP
        yield f"{name}: warned on it, %", 100 * warned[on_it & ~leaving].any()
        yield f"{name}: warned at its far end, %", 100 * warned[leaving].any()


def furniture(_, seed, camera):
    staged = grounds.among_furniture(seed)
    (run,) = filmed(staged, camera, [Setup()])
    starts = run.walk.t.searchsorted([step.lifts for step in staged.stepped.steps])
    for rows in np.split(np.arange(len(run.log)), starts[1:]):
        yield (
            "stairs or a ramp in 1,000",
            1000 * (run.log["ground"][rows, 0] >= Ground.STAIRS_UP).any(),
        )


PARTS = {
    "taking": (taking, grounds.KINDS),
    "blundering": (
        lambda kind, seed, camera: meeting(grounds.blundering(kind, seed), camera),
        (*grounds.KINDS[:4], "deep drop"),
    ),
    "faults": (
        lambda fault, seed, camera: meeting(grounds.taking("stairs up", seed, fault), camera),
        ("taller", "object"),
    ),
    "rugs": (rug, ("rug",)),
    "furniture": (furniture, ("level",)),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--seed", type=int, default=5000, help="seeds below 1000 were tuned on")
    parser.add_argument("--trials", type=int, default=50, help="of each kind")
    parser.add_argument("--only", default="", help="the kinds whose names hold this")
    parser.add_argument("--large", action="store_true", help="848 x 480 at 30 frames a second")
    parser.add_argument("--tilt", type=float, default=40)
    parser.add_argument("--on-pelvis", action="store_true", help="add the lean to the tilt")
    parser.add_argument("--seeds", action="store_true", help="list each trial's means")
    options = parser.parse_args()
    video = replace(Video() if options.large else SMALL_VIDEO, degrees_down=options.tilt)
    camera = Camera(video, aimed=not options.on_pelvis)
    for part in options.parts:
        score, kinds = PARTS[part]
        for number, kind in enumerate(kinds):
            values, first = defaultdict(dict), options.seed + number * options.trials
            for seed in range(first, first + options.trials * (options.only in kind)):
                for name, value in score(kind, seed, camera):
                    values[name].setdefault(seed, []).append(value)
            for name, by_seed in values.items():
                each = np.concatenate(list(by_seed.values()))
                means = " ".join(f"{s}:{np.mean(v):.0f}" for s, v in by_seed.items())
                print(
                    f"{part:11}{kind:12}{name:34}{each.mean():6.1f} of {len(each):<5}",
                    means * options.seeds,
                )


if __name__ == "__main__":
    main()
