"""Whether the camera, its calibration and the ports are as the settings say."""

import socket
from contextlib import ExitStack
from pathlib import Path

from bridge.camera.device import USB2_MODES, connected
from bridge.camera.library import name_and_usb
from bridge.loop.network import address_of, open_ports
from bridge.settings import Settings
from bridge.settings.model import Camera
from tripcore import InputError
from tripcore.pose.blind_ground import blind_ground
from tripcore.pose.calibration import Calibration
from tripcore_cli.doctor.finding import Finding, failure


def camera(wanted: Camera) -> Finding:
    cure = "for a wearer, use --camera realsense"
    if wanted.source == "none":
        return Finding("camera", "warn", "there is none, so the level is never clear", cure)
    if wanted.source not in ("realsense", "sim") and not Path(wanted.source).exists():
        return Finding("camera", "fail", f"there is no file {wanted.source}", cure)
    if wanted.simulated:
        return Finding("camera", "warn", "it is not live, so verdicts are marked simulated", cure)
    try:
        cameras = connected_cameras()
    except (InputError, RuntimeError) as error:
        return failure("camera", error)
    if not cameras:
        return Finding("camera", "fail", "found no RealSense", "plug it into a USB 3 port")
    name, usb = cameras[0]
    if usb.startswith("2") and (wanted.width, wanted.height, wanted.rate) not in USB2_MODES:
        cure = "use a USB 3 cable and port, with no hub, and push the plug in briskly"
        return Finding("camera", "fail", f"{name} is on USB {usb}, too slow for full frames", cure)
    return Finding("camera", "ok", f"{name} on USB {usb}")


def connected_cameras() -> list[tuple[str, str]]:
    """The name and USB version of each. No stream is started."""
    return [name_and_usb(device) for device in connected()]


def calibration(wanted: Camera) -> Finding:
    cure = "run `tripcore calibrate`, and set camera.calibration to its file"
    if wanted.calibration is None:
        if not wanted.needs_pose:
            return Finding("calibration", "ok", "none is needed")
        found = "none is set: the camera is taken to sit on the pelvis, 40 degrees down"
        return Finding("calibration", "warn", found, cure)
    try:
        loaded = Calibration.load(wanted.calibration)
    except (InputError, OSError) as error:
        return Finding("calibration", "fail", str(error), cure)
    anchor = "its markers" if loaded.markers else "the pelvis"
    return Finding("calibration", "ok", f"{wanted.calibration} locates the camera by {anchor}")


def view_of_toes(wanted: Camera) -> Finding:
    """The calibration must be sound."""
    mounted = Calibration.load(wanted.calibration) if wanted.calibration else Calibration()
    blind = blind_ground(mounted.camera_to_pelvis)
    if blind.is_closed:
        return Finding("blind ground", "ok", str(blind))
    return Finding("blind ground", "warn", f"{blind}, so a start is unknown", blind.cure)


def ports(settings: Settings) -> Finding:
    try:
        with ExitStack() as closer:
            inlet, outlet = open_ports(settings.network, closer)
            found = f"can listen on {address_of(inlet)} and send to {outlet.address}"
            # Connecting a UDP socket looks up the route, and sends nothing.
            problem = f"there is no route to {outlet.address}", "check the cable and the addresses"
            outlet.socket.connect(outlet.address)
            if settings.view.enabled:
                problem = f"the view cannot use {settings.view.listen}", "change view.listen"
                closer.enter_context(socket.create_server(settings.view.listen.resolved()))
    except InputError as error:
        return failure("ports", error)
    except OSError:
        return Finding("ports", "fail", *problem)
    return Finding("ports", "ok", found)
