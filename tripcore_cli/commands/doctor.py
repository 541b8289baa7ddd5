"""`tripcore doctor`."""

from typing import Annotated

import typer

from tripcore_cli.loop_options import (
    CameraOption,
    ConfigOption,
    ListenOption,
    PeerOption,
    camera_source,
)
from tripcore_cli.output import JsonFlag, print_json


def command(
    config: ConfigOption = None,
    listen: ListenOption = None,
    peer: PeerOption = None,
    camera: CameraOption = None,
    seconds: Annotated[
        int, typer.Option(min=0, max=600, help="How long to watch the feed and the camera.")
    ] = 6,
    as_json: JsonFlag = False,
) -> None:
    """Check this machine, the camera and the feed, and say how to mend what is wrong.

    Exits with 1 if the machine is not fit. No verdict is sent.
    """
    from bridge.settings import load_settings
    from tripcore_cli.doctor import examine

    options = {
        "network.listen": listen,
        "network.peer": peer,
        "camera.source": camera_source(camera),
    }
    findings = []
    for finding in examine(load_settings(config, options), seconds):
        findings.append(finding)
        if not as_json:
            label = finding.result if finding.result == "ok" else finding.result.upper()
            print(f"{label:5}{finding.check:13}{finding.found}", flush=True)
            if finding.cure:
                print(f"{'':18}-> {finding.cure}", flush=True)
    faults, warnings = (sum(each.result == kind for each in findings) for kind in ("fail", "warn"))
    if as_json:
        print_json({"fit": not faults, "findings": [each._asdict() for each in findings]})
    else:
        print(f"\n{'NOT FIT' if faults else 'Fit'} (faults: {faults}, warnings: {warnings})")
    raise typer.Exit(1 if faults else 0)
