"""Options that the commands with a live loop share. Each wins over the settings file."""

from pathlib import Path
from typing import Annotated

import typer

ConfigOption = Annotated[
    Path | None, typer.Option("--config", metavar="FILE", help="A TOML file of settings.")
]
ListenOption = Annotated[
    str | None,
    typer.Option(metavar="HOST:PORT", help="Where feet arrive.", show_default="127.0.0.1:9763"),
]
PeerOption = Annotated[
    str | None,
    typer.Option(metavar="HOST", help="The one sender to believe.", show_default="127.0.0.1"),
]
CameraOption = Annotated[
    str | None,
    typer.Option(
        metavar="none|sim|realsense|FILE", help="Where depth comes from.", show_default="realsense"
    ),
]
RecordOption = Annotated[
    Path | None, typer.Option(metavar="FILE.mcap", help="Record inputs, depth and verdicts.")
]
ViewFlag = Annotated[bool, typer.Option("--view", help="Serve the live view to a browser.")]


def camera_source(camera: str | None) -> str | None:
    """A file given as an option is relative to the working folder, and not to the settings."""
    from bridge.settings.model import CAMERAS

    return camera if camera is None or camera.lower() in CAMERAS else str(Path(camera).absolute())


def watching(record: Path | None, view: bool) -> dict[str, object]:
    """The settings that --record and --view stand for."""
    return {"record.path": record and record.absolute(), "view.enabled": view or None}
