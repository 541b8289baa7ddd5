"""`tripcore identify`."""

import json
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bridge.floor.live import LiveFloor
from bridge.floor.recordings import Recording, RecordingReader, floor_layout
from bridge.logs import log, start_logging
from bridge.settings import Settings, load_settings
from tripcore import InputError
from tripcore.walker.confusion import Confusion
from tripcore.walker.evidence import Match
from tripcore.walker.floor.gains import StripeGains
from tripcore.walker.gallery import Gallery
from tripcore_cli import footstep_options as options
from tripcore_cli.output import JsonFlag, print_json, print_table, with_progress


class Method(StrEnum):
    DEFAULT = "default"
    PAPER = "paper"


def command(
    gallery_file: options.GalleryFile,
    files: options.RecordingFiles = None,
    listen: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Follow the live floor until Ctrl-C.")
    ] = None,
    evaluate: Annotated[
        bool,
        typer.Option("--evaluate", help="Score the answers against each file's label or name."),
    ] = False,
    steps: Annotated[int, typer.Option(min=1, help="Steps in each trial of --evaluate.")] = 5,
    out: Annotated[
        Path | None, typer.Option(help="Evaluate, and draw the confusion matrix: .png, .svg, .pdf.")
    ] = None,
    method: Annotated[Method, typer.Option(help="For files.")] = Method.DEFAULT,
    rate: options.RateOption = None,
    sensor: options.SensorOption = None,
    column: options.ColumnOption = None,
    config: options.ConfigOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say who walked, in recordings or on the live floor. A convenience, not access control."""
    if bool(files) == bool(listen):
        raise InputError("give either recordings or --listen HOST:PORT")
    if listen and (evaluate or out or method != Method.DEFAULT):
        raise InputError("--evaluate, --out and --method need recordings")
    if out and (out.suffix.lower() not in (".png", ".svg", ".pdf") or out == gallery_file):
        raise InputError(f"--out needs a .png, .svg or .pdf file of its own, not {out}")
    gallery, settings = Gallery.load(gallery_file), load_settings(config, {"floor.listen": listen})
    if not files:
        _follow(gallery, settings, as_json)
        return
    layout = floor_layout(settings)
    gains = StripeGains(layout, gallery.floor_gains)
    reader = RecordingReader(layout, gains, rate, sensor, column or ())
    recordings = [each for path in with_progress(files, "Cutting") for each in reader.read(path)]
    if evaluate or out:
        _evaluate(gallery, recordings, method, steps, out, as_json)
    else:
        _name_walkers(gallery, recordings, method, as_json)


def _name_walkers(
    gallery: Gallery, recordings: Sequence[Recording], method: Method, as_json: bool
) -> None:
    found = [
        (each, track, gallery.identify(steps, each.rate_hz, each.sensor, method))
        for each in recordings
        for track, steps in each.tracks.items()
        if len(steps) >= min(3, max(map(len, each.tracks.values())))  # else a stray step or two
    ]
    if as_json:
        print_json([
            {"file": str(r.path), "label": r.person, "track": n, **asdict(m), "left_out": r.faults}
            for r, n, m in found
        ])  # fmt: skip
    else:
        header = ("recording", "track", "steps", "walker", "confidence", "left out")
        rows = [(r.person, n, m.steps, *_in_words(m), r.faults) for r, n, m in found]
        print_table("Who walked", header, rows)


def _evaluate(
    gallery: Gallery,
    recordings: Sequence[Recording],
    method: Method,
    size: int,
    out: Path | None,
    as_json: bool,
) -> None:
    confusion = Confusion(list(gallery.people))
    for each in with_progress(recordings, "Identifying"):
        steps = each.steps
        for start in range(0, len(steps) - size + 1, size):
            match = gallery.identify(steps[start : start + size], each.rate_hz, each.sensor, method)
            confusion.trials.append((each.person, match))
    if not confusion.trials:
        raise InputError(f"no recording has {size} usable steps: lower --steps")
    shares = confusion.shares()
    title = f"{len(confusion.trials)} trials of {size} step{'s' * (size > 1)}, {method} method"
    if out:
        from tripcore_cli.confusion_picture import draw_confusion

        draw_confusion(confusion, title, out)
    if as_json:
        print_json({**shares, "labels": confusion.labels, "confusion": confusion.matrix()})
    else:
        rows = [
            (k.replace("_", " "), f"{v:.1%}" if v >= 0 else "not tried") for k, v in shares.items()
        ]
        print_table(title, ("measure", "share of the trials"), rows)


def _follow(gallery: Gallery, settings: Settings, as_json: bool) -> None:
    start_logging()
    with closing(LiveFloor(settings, gallery)) as floor, suppress(KeyboardInterrupt):
        log.info("listening to the floor on %s", floor.address)
        while True:
            for news in floor.receive():
                step = news.step
                place = {"time": round(step.time, 2), "track": step.track, "cell": step.cell}
                line = "{:7.1f} s  track {}  cell {}  {}  confidence {}".format(
                    *place.values(), *_in_words(news.match)
                )
                print(json.dumps(place | asdict(news.match)) if as_json else line, flush=True)


def _in_words(match: Match) -> tuple[str, str]:
    return match.name or f"stranger (nearest: {match.best})", f"{match.confidence:.2f}"
