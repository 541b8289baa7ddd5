"""`tripcore sim`: how well the controller warns and advises, in simulated scenes."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tripcore import InputError
from tripcore_cli.output import JsonFlag, print_json, with_progress
from tripcore_cli.overwriting import check_output, starts_with
from tripcore_cli.walk_options import WALK_FORMATS, MappingOption, load_walk

GENERATED = ((40, 0.8), (30, 1.2))  # s and m/s of the walks used when none is given


def command(
    walks: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[WALK]...",
            help=f"{WALK_FORMATS}. With none: generated walks, and an exoskeleton's gaits.",
        ),
    ] = None,
    scene: Annotated[
        Path | None, typer.Option(help="Play one walk through this TOML scene, not random ones.")
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="With --scene: an exoskeleton follows the advice.")
    ] = False,
    planned: Annotated[
        bool, typer.Option("--planned", help="With no walk: the exoskeleton plans each step.")
    ] = False,
    rounds: Annotated[int, typer.Option(min=1, max=1000, help="Each plays a walk 8 times.")] = 1,
    seed: Annotated[int, typer.Option(min=0, help="Of the scenes and the camera's noise.")] = 0,
    small: Annotated[
        bool, typer.Option("--small", help="424 x 240 at 15 frames/s, not 848 x 480 at 30.")
    ] = False,
    feed: Annotated[
        Literal["full", "ankles"], typer.Option(help="Toes, rotations and pelvis too, or not.")
    ] = "full",
    paper: Annotated[bool, typer.Option("--paper", help="Use the published method.")] = False,
    profile: Annotated[Path | None, typer.Option(help="A gait profile to start from.")] = None,
    sensitivity: Annotated[float | None, typer.Option(help="From 0 to 1; 0.5 if unset.")] = None,
    shoe_length: Annotated[float | None, typer.Option(help="In metres.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw it too.")] = None,
    mapping: MappingOption = None,
    json: JsonFlag = False,
) -> None:
    """Walk through simulated obstacles, and score the warnings and the step advice."""
    from firmware_sim.scenarios import playing, suite
    from firmware_sim.scenarios.scene_file import climbing_trial, scene_trial
    from firmware_sim.scenarios.scoring import score
    from firmware_sim.scenarios.trials import Subject
    from firmware_sim.walks import generated_walk
    from tripcore_cli import sim_tables

    if plot:
        if plot.suffix.lower() != ".png":
            raise InputError(f"--plot writes a PNG picture, so its name must end in .png: {plot}")
        check_output(plot, starts_with(b"\x89PNG"), "a PNG picture")
    if follow and not scene:
        raise InputError("--follow goes with --scene: random scenes are played both ways")
    subjects = [Subject.of(load_walk(path, mapping)) for path in walks or ()]
    climb = climbing_trial(scene, seed) if scene else None
    if climb and (walks or follow or plot):
        raise InputError(
            f"{scene} makes its own walk, by `taken`: give no walk, --follow or --plot"
        )
    if planned and (walks or scene) and not climb:
        raise InputError("--planned is for the generated exoskeleton gaits: give no walk or scene")
    if scene and len(walks or ()) > 1:
        raise InputError("--scene takes one walk")
    subjects = subjects or [
        Subject.of(generated_walk(seconds, speed=speed, seed=seed), f"generated at {speed} m/s")
        for seconds, speed in GENERATED
    ]
    options: dict[str, Any] = {"sensitivity": sensitivity, "shoe_length": shoe_length}
    options |= {"profile": profile} | ({"predictor": "paper", "checker": "paper"} if paper else {})
    setup, video = playing.Setup(options, feed), playing.SMALL_VIDEO if small else playing.Video()
    title = f"{'Real' if walks else 'Generated'} gait in simulated scenes"

    if climb:
        (run,) = playing.play(climb, [replace(setup, planned=planned)], video)
        if json:
            print_json({"label": title, "steps": sim_tables.climb_data(run)})
        else:
            sim_tables.print_climb(run, title)
        return
    if scene:
        (run,) = playing.play(scene_trial(scene, subjects[0], seed), [setup], video, follow)
        scored = score(run)
        if json:
            print_json({"label": title} | asdict(scored))
        else:
            sim_tables.print_scene(scored, title)
        if plot:
            from tripcore_cli.sim_plots import plot_scene

            plot_scene(run, scored, title, plot)
        return

    results = suite.Results()
    for job in with_progress(suite.jobs(subjects, seed, rounds), "Walking"):
        suite.work(job, {"": setup}, video, {"": results})
    if not any(scored.encounters for scored in results.steady):
        raise InputError("the walks are too short to meet an obstacle: give 8 s of walking or more")
    steps = [
        suite.step_work(job, [replace(setup, planned=planned)], video)[0]
        for job in with_progress([] if walks else suite.step_jobs(seed, rounds), "Stepping")
    ]
    if json:
        stepping = {"exoskeleton_gaits": sim_tables.steps_data(steps)} if steps else {}
        print_json({"label": title} | sim_tables.suite_data(results) | stepping)
    else:
        sim_tables.print_suite(results, title)
        if steps:
            sim_tables.print_steps(steps)
    if plot:
        from tripcore_cli.sim_plots import plot_suite

        plot_suite(results.steady, title, plot)
