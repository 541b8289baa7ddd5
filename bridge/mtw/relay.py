"""tripcore's MTw relay: sends the raw samples of two Xsens MTw sensors to `tripcore mtw`.

Run it in the Python that has Xsens' xsensdeviceapi. It needs nothing else, and Python 3.7 will do.
"""

from __future__ import annotations

import argparse
import importlib
import queue
import socket
import struct
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

# A sample: the mark, the foot (0 left, 1 right), seconds since 1970, then in the sensor's axes the
# acceleration with gravity in m/s2, and the rate of turn in rad/s.
SAMPLE, MARK = struct.Struct("<4sId3d3d"), b"MTw1"
PORT = 9765
CHANNELS = range(11, 26)
FASTEST_RATE = 120  # Hz, with up to five sensors
CONNECT_WITHIN = 60.0  # s
LONGEST_SILENCE = 10.0  # s
BACKLOG = 256  # packets; when more are waiting, new ones are dropped and tracking starts again
COUNTER_RANGE = 2**16


class RelayError(Exception):
    """Its message names the cause."""


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("left", help="the id on the back of the left foot's sensor")
    parser.add_argument("right", help="the same for the right foot")
    parser.add_argument(
        "--send-to",
        type=address,
        default=f"127.0.0.1:{PORT}",
        metavar="HOST:PORT",
        help="where `tripcore mtw` listens (%(default)s)",
    )
    parser.add_argument("--channel", type=int, default=25, help="of the radio, 11 to 25 (25)")
    parser.add_argument("--rate", type=int, default=FASTEST_RATE, help="in Hz (%(default)s)")
    given = parser.parse_args(arguments)
    try:
        with ExitStack() as stack:
            sender = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
            station = measuring((given.left, given.right), given.channel, given.rate)
            for datagram in stack.enter_context(station):
                sender.sendto(datagram, given.send_to)
    except (RelayError, OSError) as error:
        sys.exit(f"relay: {error}")
    except KeyboardInterrupt:
        pass


def address(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 65536):
        raise argparse.ArgumentTypeError(f"{text!r} is not HOST:PORT with a port up to 65535")
    try:
        return socket.gethostbyname(host), int(port)
    except OSError as error:
        raise argparse.ArgumentTypeError(f"{host!r} is not a known host") from error


@contextmanager
def measuring(sensors: Sequence[str], channel: int, rate: int) -> Iterator[Iterator[bytes]]:
    """The datagrams of two sensors, left then right. The library fails by returning False."""
    ids = [sensor.upper().zfill(8) for sensor in sensors]
    if len(set(ids)) != 2 or channel not in CHANNELS:
        raise RelayError("give the ids of two different sensors, and a radio channel from 11 to 25")
    xda = _load_library()
    with ExitStack() as stack:
        listener = _listener(xda, ids)
        control = _static(xda, "XsControl", "construct")()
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
            if device_id.isMtw() and _name(device_id) in ids:
                control.device(device_id).addCallbackHandler(listener.data_handler)
        _say(f"measuring at {chosen} Hz: stand still for a moment, then walk straight ahead")
        yield _datagrams(listener.packets, chosen, ids)


def _load_library() -> Any:
    major, minor = sys.version_info[:2]
    try:
        package = importlib.import_module("xsensdeviceapi")
        if hasattr(package, "XsControl"):
            return package
        return importlib.import_module(f"xsensdeviceapi.xsensdeviceapi_py{major}{minor}_64")
    except ImportError as error:
        raise RelayError(
            f"xsensdeviceapi did not load in Python {major}.{minor} ({error}): install its wheel "
            "from Xsens' MT Software Suite 2022.2, in a Python that the wheel is made for"
        ) from error


def _say(words: str) -> None:
    print(words, file=sys.stderr, flush=True)


def _require(succeeded: object, failure: str) -> None:
    if not succeeded:
        raise RelayError(failure)


def _name(device_id: Any) -> str:
    return str(device_id.toXsString()).upper()


def _static(xda: Any, owner: str, name: str) -> Any:
    """Releases spell static methods in two ways."""
    return getattr(getattr(xda, owner, None), name, None) or getattr(xda, f"{owner}_{name}")


def _open_station(xda: Any, control: Any) -> Any:
    ports = _static(xda, "XsScanner", "scanPorts")()
    port = next((each for each in ports if each.deviceId().isWirelessMaster()), None)
    if port is None:
        raise RelayError(
            "found no Awinda station or dongle: plug it in, and close MVN and MT Manager; "
            "on Linux, join the group dialout"
        )
    _require(
        control.openPort(port.portName(), port.baudrate()),
        f"cannot open {port.portName()}: close MVN and MT Manager",
    )
    station = control.device(port.deviceId())
    _require(station, f"the station on {port.portName()} does not answer")
    return station


def _start_radio(xda: Any, station: Any, channel: int, rate: int) -> int:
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
    _say(f"waiting for {ids[0]} and {ids[1]}: undock them and switch them on")
    deadline = time.monotonic() + CONNECT_WITHIN
    while not connected.issuperset(ids):
        if time.monotonic() > deadline:
            missing = " and ".join(each for each in ids if each not in connected)
            present = ", ".join(sorted(connected.copy())) or "none"
            raise RelayError(
                f"{missing} did not connect (connected: {present}); "
                "with over five sensors on, lower --rate"
            )
        time.sleep(0.02)


def _listener(xda: Any, ids: list[str]) -> Any:
    """Both handlers run on the library's thread, and copy out what they need at once."""
    packets: queue.Queue[tuple[int, int, list[float]]] = queue.Queue(BACKLOG)

    class Data(xda.XsCallback):  # type: ignore[misc]
        def onLiveDataAvailable(self, device: Any, packet: Any) -> None:
            whole = (
                packet.containsCalibratedAcceleration() and packet.containsCalibratedGyroscopeData()
            )
            if whole and not packets.full():
                vectors = packet.calibratedAcceleration(), packet.calibratedGyroscopeData()
                motion = [float(vector[axis]) for vector in vectors for axis in range(3)]
                side = ids.index(_name(device.deviceId()))
                packets.put((side, int(packet.packetCounter()), motion))

    class Connectivity(xda.XsCallback):  # type: ignore[misc]
        def __init__(self) -> None:
            super().__init__()
            self.connected: set[str] = set()
            self.packets, self.data_handler = packets, Data()

        def onConnectivityChanged(self, device: Any, state: Any) -> None:
            name = _name(device.deviceId())
            if state == xda.XCS_Wireless:
                self.connected.add(name)
            elif name in self.connected:
                self.connected.discard(name)
                _say(f"sensor {name} has disconnected")

    return Connectivity()


def _datagrams(
    packets: queue.Queue[tuple[int, int, list[float]]], rate: int, ids: list[str]
) -> Iterator[bytes]:
    """The station's 16-bit counter, which all its sensors share, is the clock."""
    first: int | None = None
    began, newest, half = time.time(), 0, COUNTER_RANGE // 2
    heard = [time.monotonic()] * 2
    while time.monotonic() - min(heard) < LONGEST_SILENCE:
        try:
            side, counter, motion = packets.get(timeout=0.1)
        except queue.Empty:
            continue
        first = counter if first is None else first
        count = newest + (counter - first - newest + half) % COUNTER_RANGE - half
        newest, heard[side] = max(newest, count), time.monotonic()
        yield SAMPLE.pack(MARK, side, began + count / rate, *motion)
    silent = ids[heard.index(min(heard))]
    raise RelayError(f"sensor {silent} has sent nothing for {LONGEST_SILENCE:g} s")


if __name__ == "__main__":
    main(sys.argv[1:])
