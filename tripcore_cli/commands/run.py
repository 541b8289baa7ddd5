"""`tripcore run`."""

from contextlib import ExitStack
from typing import Annotated

import typer

from tripcore_cli.loop_options import (
    CameraOption,
    ConfigOption,
    ListenOption,
    PeerOption,
    RecordOption,
    ViewFlag,
    camera_source,
    watching,
)
from tripcore_cli.output import JsonFlag
from tripcore_cli.timing import print_timing


def command(
    config: ConfigOption = None,
    listen: ListenOption = None,
    peer: PeerOption = None,
    send_to: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="Where verdicts go.", show_default="the peer:9764"),
    ] = None,
    camera: CameraOption = None,
    predictor: Annotated[
        str | None,
        typer.Option(
            metavar="default|paper|remote", help="Use remote behind `tripcore xsens-side`."
        ),
    ] = None,
    record: RecordOption = None,
    view: ViewFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Run the controller: feet in over UDP, a verdict out 60 times a second, until Ctrl-C."""
    from bridge.logs import start_logging
    from bridge.loop.service import Service
    from bridge.settings import load_settings
    from tripcore_cli.children import camera_child, other_children

    start_logging()
    options = {
        "network.listen": listen,
        "network.peer": peer,
        "network.send_to": send_to,
        "camera.source": camera_source(camera),
        "gait.predictor": predictor,
    }
    settings = load_settings(config, options | watching(record, view))
    with ExitStack() as closer:
        service = Service(settings, closer)
        with service.running(camera_child(settings) + other_children(service)) as rounds:
            for _ in rounds:
                pass
    print_timing(service.timing(), as_json)
