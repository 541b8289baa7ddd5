"""`tripcore simulink`."""

from pathlib import Path
from typing import Annotated

import typer

from bridge.simulink import write_kit


def command(
    folder: Annotated[Path, typer.Argument(help="Where the files go.")] = Path("tripcore_kit"),
    replace: Annotated[bool, typer.Option("--replace", help="Replace files that differ.")] = False,
) -> None:
    """Write out the MATLAB and Simulink kit."""
    files = write_kit(folder, replace=replace)
    print(f"Wrote {len(files)} files to {folder}.")
    print("Add that folder to MATLAB's path, then run tripcore_example or tripcore_build_model.")
