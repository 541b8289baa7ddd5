"""`tripcore enroll`."""

from contextlib import nullcontext
from typing import Annotated

import typer

from tripcore import InputError
from tripcore_cli import footstep_options as options
from tripcore_cli.output import JsonFlag, print_json, print_table, with_progress


def command(
    gallery_file: options.GalleryFile,
    files: options.RecordingFiles = None,
    name: Annotated[
        str | None, typer.Option(help="Who walked. Default: each file's label, or its name.")
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Delete this person's steps first.")
    ] = None,
    rate: options.RateOption = None,
    sensor: options.SensorOption = None,
    column: options.ColumnOption = None,
    config: options.ConfigOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Add people's footsteps to a gallery, remove people, or list them."""
    from bridge.floor.enrolment import enrol
    from bridge.floor.recordings import RecordingReader
    from bridge.settings import load_settings
    from tripcore.stored import editing
    from tripcore.walker.gallery import Gallery

    if name is not None and not files:
        raise InputError(f"give a recording of {name}")
    with editing(gallery_file) if files or remove else nullcontext():
        # Loading a file that is there also proves that it is a gallery, and no recording.
        gallery = Gallery() if files and not gallery_file.exists() else Gallery.load(gallery_file)
        for person in remove or []:
            gallery.remove(person)
        faults = {}
        if files:
            settings = load_settings(config)
            reader = RecordingReader.for_gallery(gallery, settings, rate, sensor, column or ())
            faults = enrol(gallery, reader, files, name, with_progress)
        if files or remove:
            gallery.save(gallery_file)
    if as_json:
        print_json({"sensor": gallery.sensor, "people": gallery.people, "left_out": faults})
    else:
        rows = [(who, steps, faults.get(who, "")) for who, steps in gallery.people.items()]
        print_table(f"Enrolled ({gallery.sensor})", ("person", "steps", "left out"), rows)
