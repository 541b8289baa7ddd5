"""`tripcore calibrate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from tripcore import InputError
from tripcore_cli.loop_options import ConfigOption, ListenOption, PeerOption
from tripcore_cli.output import JsonFlag, print_json, print_table
from tripcore_cli.overwriting import check_output, loads_with


def command(
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Where to write it.",
            show_default="the setting camera.calibration, or calibration.npz",
        ),
    ] = None,
    config: ConfigOption = None,
    listen: ListenOption = None,
    peer: PeerOption = None,
    feed_in_room: Annotated[
        bool,
        typer.Option(
            "--feed-in-room",
            help="With markers: the feed neither travels nor drifts, so trust the markers alone.",
        ),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Find where the camera sits, and its delay, while the wearer bows and leans for 30 s."""
    from bridge.logs import start_logging
    from bridge.settings import load_settings
    from tripcore.pose.blind_ground import blind_ground
    from tripcore.pose.calibrating import calibrate
    from tripcore.pose.calibration import Calibration
    from tripcore_cli.calibration.guide import guide
    from tripcore_cli.calibration.results import as_rows

    start_logging()
    settings = load_settings(config, {"network.listen": listen, "network.peer": peer})
    if settings.camera.source == "none":
        raise InputError("cannot calibrate with camera.source set to none")
    out = out or settings.camera.calibration or Path("calibration.npz")
    check_output(out, loads_with(Calibration.load), "a calibration")
    # The file that the settings name need not exist yet.
    uncalibrated = settings.camera.model_copy(update={"calibration": None})
    outcome = calibrate(guide(settings.model_copy(update={"camera": uncalibrated})), feed_in_room)
    outcome.calibration.save(out)
    if as_json:
        blind = outcome.pelvis and asdict(blind_ground(outcome.pelvis.camera_to_body))
        print_json({"file": str(out), **asdict(outcome), "blind_ground": blind})
        return
    print_table("The camera", ["what", "found"], as_rows(outcome))
    print(f"Wrote {out}. `tripcore run` uses the file that the setting camera.calibration names.")
