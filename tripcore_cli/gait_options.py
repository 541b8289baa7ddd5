"""What `train`, `predict` and `evaluate` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from tripcore import InputError

ProfileOption = Annotated[
    Path | None,
    typer.Option("--profile", metavar="FILE", help="Start from this gait profile (see `train`)."),
]


def check_output(path: Path, is_ours: Callable[[Path], bool], what: str) -> None:
    """Before the work: only an earlier output of the same kind is replaced, never a recording."""
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or is_ours(path))):
        raise InputError(f"{path} exists and is not {what}, so it is kept: choose another name")


def starts_with(start: bytes) -> Callable[[Path], bool]:
    def matches(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(len(start)) == start

    return matches
