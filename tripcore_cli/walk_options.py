"""What every command that takes a walk accepts.

def command(walk: WalkFile, mapping: MappingOption = None) -> None:
    recording = load_walk(walk, mapping)
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tripcore import InputError, Walk

if TYPE_CHECKING:
    from bridge.labfiles.assemble import Reading

WALK_FORMATS = "MVNX, MVN's Excel export, C3D, TRC, CSV or .npz"

WalkFile = Annotated[Path, typer.Argument(metavar="WALK", help=f"A walk: {WALK_FORMATS}.")]
WalkFiles = Annotated[list[Path], typer.Argument(metavar="WALK...", help=f"Walks: {WALK_FORMATS}.")]
MappingOption = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar="KEY=VALUE",
        help="Say what the walk's file leaves open, such as left_ankle=LANK, pelvis=LASI+RASI, "
        "units=mm, up=y, forward=-x, rate=100, time=COLUMN or subject=NAME. Repeat as needed.",
    ),
]


def load_walk(path: Path, mapping: list[str] | None = None) -> Walk:
    return load_reading(path, mapping).walk


def load_reading(path: Path, mapping: list[str] | None = None) -> "Reading":
    """Names each fault of the file, and of the motion in it, on standard error."""
    from bridge.labfiles import read_file
    from tripcore_cli.walk_faults import motion_faults

    reading = read_file(path, mapping=_parse_mapping(mapping))
    faults = reading.faults + motion_faults(reading.walk)
    for fault in faults:
        print(f"tripcore: warning: {path}: {fault}", file=sys.stderr)
    return replace(reading, faults=faults)


def _parse_mapping(mapping: list[str] | None) -> dict[str, str]:
    pairs = {}
    for entry in mapping or []:
        key, equals, value = entry.partition("=")
        if not equals:
            raise InputError(f"--map takes KEY=VALUE, such as left_ankle=LANK, not '{entry}'")
        pairs[key.strip()] = value.strip()
    return pairs
