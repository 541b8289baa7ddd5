"""`tripcore xsens-side`."""

from contextlib import ExitStack
from typing import Annotated

import typer

from tripcore_cli.loop_options import ConfigOption, ListenOption, PeerOption
from tripcore_cli.output import JsonFlag
from tripcore_cli.timing import print_timing


def command(
    config: ConfigOption = None,
    listen: ListenOption = None,
    peer: PeerOption = None,
    send_to: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Where the main computer listens.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Predict on the Xsens computer, for `tripcore run --predictor remote` on the main one."""
    from bridge.logs import start_logging
    from bridge.loop.xsens_side import forecast_loop, serve
    from bridge.settings import load_settings

    start_logging()
    options = {"network.listen": listen, "network.peer": peer, "network.send_to": send_to}
    settings = load_settings(config, options)
    with ExitStack() as closer:
        timing = serve(forecast_loop(settings, closer), settings)
    print_timing(timing, as_json)
