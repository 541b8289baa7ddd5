"""`tripcore doctor`: the machine and the set-up are looked at, then the real loop rehearses."""

from collections.abc import Iterator

from bridge.settings import Settings
from tripcore_cli.doctor import equipment, machine
from tripcore_cli.doctor.finding import Finding
from tripcore_cli.doctor.rehearsal import rehearse


def examine(settings: Settings, seconds: float) -> Iterator[Finding]:
    """Findings as they are made. The rehearsal lasts `seconds`; 0 leaves it out."""
    yield from machine.real_time(settings.realtime)
    yield machine.governor()
    yield machine.disk(settings.record.path)
    yield (camera := equipment.camera(settings.camera))
    yield (calibration := equipment.calibration(settings.camera))
    if calibration.result != "fail" and settings.camera.source != "none":
        yield equipment.view_of_toes(settings.camera)
    yield (ports := equipment.ports(settings))
    if seconds and "fail" not in (calibration.result, ports.result):
        yield from rehearse(settings, seconds, with_camera=camera.result != "fail")
    else:
        cure = "mend the faults above, and ask again" if seconds else "leave out --seconds 0"
        yield Finding("feed", "warn", "not checked", cure)
