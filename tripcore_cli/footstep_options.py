"""Options shared by `enroll` and `identify`."""

from pathlib import Path
from typing import Annotated

import typer

GalleryFile = Annotated[Path, typer.Argument(metavar="GALLERY", help="The gallery's file.")]
RecordingFiles = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[RECORDING]...", help="Uncut force or floor signals: CSV, C3D or .npz."
    ),
]
RateOption = Annotated[
    float | None, typer.Option("--rate", metavar="HZ", help="The files' sampling rate.")
]
SensorOption = Annotated[
    str | None,
    typer.Option(
        help="What measured the force, such as plate or insole. It must be the gallery's."
    ),
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        help="Each foot's vertical force in a table: its name or number, or A+B for a sum.",
    ),
]
ConfigOption = Annotated[
    Path | None, typer.Option("--config", help="Settings whose floor section describes the floor.")
]
