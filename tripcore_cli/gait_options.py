"""What `train`, `predict` and `evaluate` share."""

from pathlib import Path
from typing import Annotated

import typer

from tripcore_cli.overwriting import check_output, starts_with

__all__ = ["ProfileOption", "check_output", "starts_with"]

ProfileOption = Annotated[
    Path | None,
    typer.Option("--profile", metavar="FILE", help="Start from this gait profile (see `train`)."),
]
