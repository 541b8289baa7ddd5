"""`tripcore demo`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from tripcore import InputError, Walk
from tripcore.series import part_of
from tripcore_cli.loop_options import RecordOption, ViewFlag, watching
from tripcore_cli.output import JsonFlag, print_json
from tripcore_cli.walk_options import WALK_FORMATS, MappingOption, load_walk

USUAL_SECONDS, MOST_SECONDS = 24, 3600


def command(
    seconds: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help="How long to walk.",
            show_default=f"a wearer who pauses and then {USUAL_SECONDS}, or all of --walk",
        ),
    ] = None,
    walk: Annotated[
        Path | None, typer.Option(metavar="FILE", help=f"Play a recorded walk: {WALK_FORMATS}.")
    ] = None,
    mapping: MappingOption = None,
    record: RecordOption = None,
    view: ViewFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Watch the real loop warn a simulated wearer, and an exoskeleton change the step."""
    from bridge.logs import log, start_logging
    from firmware_sim.live.pause import after_a_pause
    from firmware_sim.live.stage import Stage
    from tripcore_cli.demo.screen import Screen
    from tripcore_cli.demo.show import play_demo
    from tripcore_cli.demo.words import PlainLines, print_summary

    start_logging()
    played = _walk(walk, mapping, seconds)
    stage = Stage(played) if walk or seconds else Stage(*after_a_pause(played))
    gait = f"recorded gait from {walk.name}" if walk else "a simulated walk"
    log.info("%s, with simulated boxes, camera and exoskeleton", gait)
    with ExitStack() as closer:
        show = Screen(closer) if sys.stdout.isatty() else PlainLines()
        summary = play_demo(stage, watching(record, view), (lambda _: None) if as_json else show)
    if as_json:
        print_json({"simulated": True, "walk": stage.walk.name, **summary})
    else:
        print_summary(summary)


def _walk(path: Path | None, mapping: list[str] | None, seconds: float | None) -> Walk:
    from firmware_sim.walks import generated_walk, resampled

    if seconds is not None and not 1 <= seconds <= MOST_SECONDS:
        raise InputError(f"--seconds must be from 1 to {MOST_SECONDS}, not {seconds:g}")
    if path is None:
        return generated_walk(seconds or USUAL_SECONDS)
    walk = resampled(load_walk(path, mapping), 60)
    return part_of(walk, slice(round(60 * (seconds or MOST_SECONDS))))
