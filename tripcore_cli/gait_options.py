"""What `train`, `predict` and `evaluate` share."""

from pathlib import Path
from typing import Annotated

import typer

ProfileOption = Annotated[
    Path | None,
    typer.Option("--profile", metavar="FILE", help="Start from this gait profile (see `train`)."),
]
