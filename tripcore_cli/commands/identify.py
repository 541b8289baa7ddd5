"""`tripcore identify`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from tripcore import InputError
from tripcore_cli import footstep_options as options
from tripcore_cli.output import JsonFlag, with_progress
from tripcore_cli.overwriting import check_output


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
    method: Annotated[Literal["default", "paper"], typer.Option(help="For files.")] = "default",
    rate: options.RateOption = None,
    sensor: options.SensorOption = None,
    column: options.ColumnOption = None,
    config: options.ConfigOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say who walked, in recordings or on the live floor. A convenience, not access control."""
    from bridge.floor.recordings import RecordingReader
    from bridge.settings import load_settings
    from tripcore.walker.gallery import Gallery
    from tripcore_cli import identification

    if bool(files) == bool(listen):
        raise InputError("give either recordings or --listen HOST:PORT")
    if listen and (evaluate or out or method != "default"):
        raise InputError("--evaluate, --out and --method need recordings")
    if out:
        if out.suffix.lower() not in (".png", ".svg", ".pdf"):
            raise InputError(f"--out needs a .png, .svg or .pdf file of its own, not {out}")
        check_output(out, lambda path: b"Matplotlib v" in path.read_bytes(), "a plot")
    gallery, settings = Gallery.load(gallery_file), load_settings(config, {"floor.listen": listen})
    if not files:
        identification.follow(gallery, settings, as_json)
        return
    reader = RecordingReader.for_gallery(gallery, settings, rate, sensor, column or ())
    recordings = [each for path in with_progress(files, "Cutting") for each in reader.read(path)]
    if evaluate or out:
        identification.evaluate(gallery, recordings, method, steps, out, as_json)
    else:
        identification.name_walkers(gallery, recordings, method, as_json)
