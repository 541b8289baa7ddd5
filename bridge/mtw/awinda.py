"""The Awinda station, through Xsens' `xsensdeviceapi`. Its calls fail by returning False."""

import importlib
import pkgutil
import queue
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from bridge.labfiles.clock import counter_step
from bridge.logs import log
from bridge.mtw.samples import Sample
from tripcore import InputError

CHANNELS = range(11, 26)
FASTEST_RATE = 120  # Hz, with up to five sensors
CONNECT_WITHIN = 60.0  # s
LONGEST_SILENCE = 10.0  # s
BACKLOG = 256  # packets; when more are waiting, new ones are dropped and tracking starts again
Packet = tuple[int, int, list[float], list[float]]  # side, counter, acceleration, angular rate


def load_library() -> Any:
    try:
        package = importlib.import_module("xsensdeviceapi")
        if hasattr(package, "XsControl"):
            return package
        for inner in pkgutil.iter_modules(getattr(package, "__path__", [])):  # some Linux wheels
            if inner.name.startswith("xsensdeviceapi_py"):
                return importlib.import_module(f"xsensdeviceapi.{inner.name}")
        raise ImportError("it has no XsControl")
    except ImportError as error:
        cause = " ".join(str(error).split())[:120]
        raise InputError(
            f"MTw sensors need xsensdeviceapi, which did not load ({cause}). "
            "It is not on PyPI: install the wheel for this Python from Xsens' MT Software Suite "
            "(Windows or x86-64 Linux)"
        ) from error


@contextmanager
def measuring(
    sensors: Sequence[str], channel: int, rate: float = FASTEST_RATE
) -> Iterator[Iterator[Sample]]:
    """The samples of two sensors, left then right, named by the ids on their backs."""
    ids = [sensor.upper().zfill(8) for sensor in sensors]
    if len(set(ids)) != 2 or channel not in CHANNELS:
        raise InputError("give the ids of two different sensors, and a radio channel from 11 to 25")
    xda = load_library()
    with ExitStack() as stack:
        listener = _listener(xda, ids)
        control = _either(xda, "XsControl", "construct")()
        _require(control, "xsensdeviceapi did not start")
        stack.callback(control.close)
        station = _open_station(xda, control)
        _require(station.gotoConfig(), "the station did not enter its configuration mode")
        station.addCallbackHandler(listener)
        stack.callback(_switch_off, station)
        chosen = _start_radio(xda, station, channel, rate)
        _await_sensors(listener.connected, ids)
        _require(station.gotoMeasurement(), "the station did not start measuring")
        for device_id in control.deviceIds():
            if device_id.isMtw() and device_id.toString().upper() in ids:
                control.device(device_id).addCallbackHandler(listener.data_handler)
        log.info("measuring at %d Hz: stand still for a moment, then walk straight ahead", chosen)
        yield _samples(listener.packets, chosen, ids)


def _require(succeeded: object, failure: str) -> None:
    if not succeeded:
        raise InputError(failure)


def _either(xda: Any, owner: str, name: str) -> Any:
    """Releases spell static methods in two ways."""
    return getattr(getattr(xda, owner, None), name, None) or getattr(xda, f"{owner}_{name}")


def _open_station(xda: Any, control: Any) -> Any:
    ports = _either(xda, "XsScanner", "scanPorts")()
    port = next((each for each in ports if each.deviceId().isWirelessMaster()), None)
    if port is None:
        raise InputError(
            "found no Awinda station or dongle: plug it in, and close MVN and MT Manager"
        )
    _require(
        control.openPort(port.portName(), port.baudrate()),
        f"cannot open {port.portName()}: close MVN and MT Manager; on Linux, join group dialout",
    )
    station = control.device(port.deviceId())
    _require(station, f"the station on {port.portName()} does not answer")
    return station


def _start_radio(xda: Any, station: Any, channel: int, rate: float) -> int:
    rates = [int(each) for each in station.supportedUpdateRates(xda.XDI_None)]
    _require(rates, "the station offers no update rate")
    chosen = min(rates, key=lambda each: abs(each - rate))
    _require(station.setUpdateRate(chosen), f"the station refused the rate of {chosen} Hz")
    if station.isRadioEnabled():
        _require(station.disableRadio(), "the station's radio did not switch off")
    _require(station.enableRadio(channel), f"the station refused radio channel {channel}")
    return chosen


def _switch_off(station: Any) -> None:
    """With the radio left on, the sensors would stay connected until their batteries are flat."""
    if station.gotoConfig():
        station.disableRadio()


def _await_sensors(connected: set[str], ids: list[str]) -> None:
    log.info("waiting for %s and %s: undock them and switch them on", *ids)
    deadline = time.monotonic() + CONNECT_WITHIN
    while missing := [each for each in ids if each not in connected]:
        if time.monotonic() > deadline:
            raise InputError(
                f"{' and '.join(missing)} did not connect (connected: "
                f"{', '.join(sorted(connected.copy())) or 'none'}); with over five sensors on, "
                "lower --rate"
            )
        time.sleep(0.02)


def _listener(xda: Any, ids: list[str]) -> Any:
    """Both handlers run on the library's thread, and copy out what they need at once."""
    packets: queue.Queue[Packet] = queue.Queue(BACKLOG)

    class Data(xda.XsCallback):  # type: ignore[misc]
        def onLiveDataAvailable(self, device: Any, packet: Any) -> None:
            whole = (
                packet.containsCalibratedAcceleration() and packet.containsCalibratedGyroscopeData()
            )
            if whole and not packets.full():
                force, rate = packet.calibratedAcceleration(), packet.calibratedGyroscopeData()
                side = ids.index(device.deviceId().toString().upper())
                force, rate = (
                    [float(vector[axis]) for axis in range(3)] for vector in (force, rate)
                )
                packets.put((side, int(packet.packetCounter()), force, rate))

    class Connectivity(xda.XsCallback):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.connected: set[str] = set()
            self.packets, self.data_handler = packets, Data()

        def onConnectivityChanged(self, device: Any, state: Any) -> None:
            name = device.deviceId().toString().upper()
            if state == xda.XCS_Wireless:
                self.connected.add(name)
            elif name in self.connected:
                self.connected.discard(name)
                log.warning("sensor %s has disconnected", name)

    return Connectivity()


def _samples(packets: queue.Queue[Packet], rate: int, ids: list[str]) -> Iterator[Sample]:
    """The station's 16-bit counter, which all its sensors share, is the clock."""
    first: int | None = None
    newest = [-1, -1]
    heard = [time.monotonic()] * 2
    while True:
        if time.monotonic() - min(heard) > LONGEST_SILENCE:
            silent = ids[heard.index(min(heard))]
            raise InputError(f"sensor {silent} has sent nothing for {LONGEST_SILENCE:g} s")
        try:
            side, counter, force, turning = packets.get(timeout=0.1)
        except queue.Empty:
            continue
        first = counter if first is None else first
        count = max(newest) + counter_step(first + max(newest), counter)
        if count > newest[side]:  # else it was sent again, or overtaken
            newest[side], heard[side] = count, time.monotonic()
            yield Sample(count / rate, side, force, turning)
