"""Kerbs, stairs, ramps, rugs and overhangs, through the whole controller."""

import json
from dataclasses import replace

import numpy as np
import pytest

from firmware_sim.rooms import Ramp, Stairs
from firmware_sim.scenarios import grounds
from firmware_sim.scenarios.playing import SMALL_VIDEO, Setup, play
from firmware_sim.scene import Box
from firmware_sim.walks.climbing import climbing_walk
from tests.stepping.wearer import EVEN, Wearer
from tripcore import Ground, Level, Reason

PLANNED, UNPLANNED = Setup(planned=True, true_pose=True), Setup(true_pose=True)


def taken(way, setups, *boxes, pattern="alternating", built=None):
    """The steps and the runs of a walk over `way`, which may have been `built` otherwise."""
    stepped = climbing_walk(replace(EVEN, pattern=pattern, length=0.4), way, after=0.4)
    room = [*(built or way).boxes(), *way.platform(), *boxes]
    return stepped.steps, play(grounds.staged(stepped, room, 1).trial, setups, SMALL_VIDEO)


def at_triggers(run, steps):
    return run.log[[run.rows_of(step)[0] for step in steps]]


def flight(rise):
    return Stairs(x=1.4, rise=rise, run=0.31, count=5, base=max(-5 * rise, 0))


@pytest.mark.parametrize("pattern", ["alternating", "step-to"])
@pytest.mark.parametrize("rise", [0.17, -0.17])
def test_a_flight_is_clear_from_its_second_tread_and_its_first_needs_a_plan(rise, pattern):
    stairs = flight(rise)
    steps, (planned, unplanned) = taken(stairs, [PLANNED, UNPLANNED], pattern=pattern)
    first, *later = [step for step in steps if step.levels[0] != step.levels[1]]
    assert at_triggers(planned, [first])["level"] == Level.CLEAR
    assert at_triggers(unplanned, [first])["level"] == Level.CAUTION
    for run in (planned, unplanned):
        said = at_triggers(run, later[1:])
        assert (said["level"] == Level.CLEAR).all()
        assert not any((run.log["level"][run.rows_of(s)[1]] == Level.TRIP).any() for s in later[1:])
        assert (said["ground"][:-2, 0] == Ground.STAIRS_UP + (rise < 0)).all()
        assert said["ground"][0, 2:4] == pytest.approx((rise, 0.31), abs=0.02)
        assert run.log["ground"][-1, 0] == Ground.LEVEL and run.log["level"][-1] == Level.CLEAR


@pytest.mark.parametrize("fault", ["taller", "object"])
def test_a_fault_on_a_tread_is_warned_of(fault):
    stairs = flight(0.15)
    built = replace(stairs, taller={2: 0.04}) if fault == "taller" else stairs
    objects = [Box(2.17, 0, 0.08, 0.5, 0.05, base=0.45)] * (fault == "object")
    steps, runs = taken(stairs, [PLANNED, UNPLANNED], *objects, built=built)
    meets = next(step for step in steps if step.levels[1] > 0.44)
    for run in runs:
        said = at_triggers(run, [meets])
        assert said["level"] == Level.CAUTION and said["reasons"] & Reason.OBSTACLE


@pytest.mark.parametrize("kind", [*grounds.KINDS[:4], "deep drop"])
def test_a_level_step_at_an_edge_is_warned_of_and_trips(kind):
    staged = grounds.blundering(kind, 1)
    for run in play(staged.trial, [PLANNED, UNPLANNED], SMALL_VIDEO):
        trigger, swing = run.rows_of(staged.last)
        assert run.log["level"][trigger] >= Level.CAUTION
        assert (run.log["level"][swing] == Level.TRIP).any()


@pytest.mark.parametrize("slope", [0.12, -0.12])
def test_a_ramp_is_announced_and_walked(slope):
    ramp = Ramp(x=2, slope=slope, length=2, width=2, base=max(-2 * slope, 0))
    steps, (run,) = taken(ramp, [UNPLANNED])
    said = at_triggers(run, steps[3:-2])
    assert (said["level"] == Level.CLEAR).all()
    assert (said["ground"][:, 0] == Ground.RAMP_UP + (slope < 0)).all()
    assert said["ground"][:, 4] == pytest.approx(slope, abs=0.02)
    assert said["ground"][0, 1] > 0.5 and said["ground"][-1, 1] == 0
    assert run.log["ground"][-1, 0] == Ground.LEVEL


@pytest.mark.parametrize("thickness", [0.012, 0.02])
def test_a_rug_never_stops_the_wearer_and_is_ground_once_both_feet_are_on_it(thickness):
    rug = Stairs(x=1.5, rise=thickness, landing=2, width=2)
    way = Ramp(x=rug.x, slope=100 * thickness, length=0.01)
    stepped = climbing_walk(EVEN, way, after=2.5)
    (run,) = play(grounds.staged(stepped, rug.boxes(), 1).trial, [UNPLANNED], SMALL_VIDEO)
    both_on = next(step.lands for step in stepped.steps if step.other[0] > rug.x + 0.06)
    assert not run.log["stop"].any()
    assert (run.log["level"][run.walk.t > both_on + 0.3] == Level.CLEAR).all()


@pytest.mark.parametrize(
    ("length", "width", "rise", "level"),
    [
        (2, 2, 0.12, Level.CLEAR),
        (2, 2, 0, Level.CAUTION),
        (2, 2, 0.06, Level.CAUTION),
        (2, 2, 0.18, Level.CAUTION),
        (0.1, 2, 0.12, Level.CAUTION),
    ],
    ids=["fits", "level", "too low", "too high", "too short"],
)
def test_a_plan_onto_a_kerb_must_fit_its_top(length, width, rise, level):
    wearer = Wearer()
    wearer.put(0.12, length, width, 0.12)
    wearer.until_trigger(before=1)
    wearer.controller.plan_step(wearer.side(), 0.42, 1.2, 0.05, rise=rise)
    assert wearer.tick().level == level


@pytest.mark.parametrize(
    ("gap", "base", "level"),
    [(0.31, 0.66, Level.CLEAR), (0.31, 0, Level.CAUTION), (0.1, 0.66, Level.CAUTION),
     (0.15, 0.35, Level.CAUTION)],
    ids=["toes under a table", "a cupboard", "the thigh", "the shin"],
)  # fmt: skip
def test_toes_pass_under_an_overhang_and_the_leg_does_not(gap, base, level):
    wearer = Wearer()
    wearer.put(gap, 0.7, 1.5, 0.04 if base else 0.7, base=base)
    wearer.until_trigger(before=1)
    wearer.controller.plan_step(wearer.side(), 0.35, 1.2, 0.05)
    assert wearer.tick().level == level


def test_a_scene_files_stairs_are_taken(cli, tmp_path):
    scene = tmp_path / "room.toml"
    scene.write_text(
        "[[stairs]]\nx = 1.4\nrise = 0.15\ncount = 3\nlanding = 2\ntaken = true\n"
        "[[ramp]]\nx = 0\ny = -2\nslope = 0.1\n[[table]]\nx = 0.5\ny = 1.4\n"
        "[[rug]]\nx = -3\n[[lamp]]\nx = 3\n"
    )
    steps = json.loads(cli("sim", "--scene", scene, "--small", "--planned", "--json").stdout)[
        "steps"
    ]
    climbs = [step for step in steps if step["rise"]]
    assert np.sum([step["rise"] for step in climbs]) == pytest.approx(0.9)
    assert climbs[1]["level"] == "clear" and climbs[1]["ground"].startswith("stairs up")
    scene.write_text("[[ramp]]\nx = 2\nslope = 0.1\nyaw_degrees = 5\ntaken = true\n")
    assert "unturned" in cli("sim", "--scene", scene).stderr
