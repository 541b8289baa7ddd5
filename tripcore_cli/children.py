"""Which child processes the settings call for."""

from pathlib import Path

from bridge.children.supervisor import Child
from bridge.logs import log
from bridge.loop.service import Service
from bridge.settings import Settings
from bridge.wire.layouts import Child as Bit
from tripcore import InputError


def camera_child(settings: Settings) -> list[Child]:
    source = settings.camera.source
    if source == "none":
        return []
    if source == "sim":
        return [Child("camera", "firmware_sim.live.follower:stream", bit=Bit.CAMERA)]
    if source != "realsense" and not Path(source).exists():
        raise InputError(f"the camera must be none, sim, realsense or a file: no file {source}")
    return [Child("camera", "bridge.camera.child:stream", bit=Bit.CAMERA, patience=5)]


def other_children(service: Service) -> list[Child]:
    """Call it before the loop starts: the recorder needs the controller as it begins."""
    settings = service.settings
    osc, ndi, floor = settings.osc, settings.ndi, settings.floor
    wanted = [
        (
            settings.view.enabled,
            Child("view", "tripcore_cli.view.child:show", bit=Bit.VIEW, niceness=10),
        ),
        (osc.listen, Child("OSC input", "bridge.osc.feet_in:relay", bit=Bit.OSC_IN)),
        (osc.send_to, Child("OSC output", "bridge.osc.feedback:relay", bit=Bit.OSC_OUT)),
        (ndi.server, Child("markers", "bridge.ndi.child:forward", dict(ndi), bit=Bit.MARKERS)),
        (floor.gallery, Child("floor", "bridge.floor.adapter:switch_profiles", bit=Bit.FLOOR)),
    ]
    recorder = [_recorder(service)] if settings.record.path else []
    return recorder + [child for setting, child in wanted if setting]


def _recorder(service: Service) -> Child:
    from bridge.recording.recorder import prepare

    arguments = prepare(service.settings, service.controller)
    log.info("recording to %s", arguments["path"])
    return Child(
        "recorder", "bridge.recording.recorder:record", arguments, bit=Bit.RECORDER, niceness=5
    )
