"""Stands in for the vendor's library, with only what Xsens' Python examples and their users call.

It keeps to the examples' call order and failure returns, and a call out of order raises
AssertionError. `lab` says what is in the room and what fails. It runs in Python 3.7.
"""

import threading
import time
from dataclasses import dataclass, field
from types import SimpleNamespace

XDI_None, XCS_Disconnected, XCS_Wireless = 0, 0, 3
STATION, SENSORS = "01200ABC", ("00B40001", "00B40002", "00B40003")


@dataclass
class Lab:
    plugged_in: bool = True
    radio: bool = True  # left on by the last program
    failing: str = ""  # the call that returns False
    sensors: tuple = SENSORS
    packets: list = field(default_factory=list)  # (sensor, counter, force, rate); None: it is lost
    calls: list = field(default_factory=list)


lab = Lab()


def _call(name, *, after=None):
    assert after is None or after in lab.calls, f"{name} before {after}"
    assert "close" not in lab.calls, f"{name} after close"
    if name != lab.failing:
        lab.calls.append(name)
    return name != lab.failing


def _identity(name):
    return SimpleNamespace(
        toXsString=lambda: name,
        isWirelessMaster=lambda: name == STATION,
        isMtw=lambda: name in SENSORS,
    )


class XsCallback:
    def __init__(self):
        self.constructed = True

    def onConnectivityChanged(self, device, state):
        pass

    def onLiveDataAvailable(self, device, packet):
        pass


class _Device:
    def __init__(self, name):
        self.name, self.handlers = name, []

    def deviceId(self):
        return _identity(self.name)

    def addCallbackHandler(self, handler):
        assert handler.constructed
        self.handlers.append(handler)


class _Station(_Device):
    def __init__(self):
        super().__init__(STATION)
        self.mode, self.joined = None, {}

    def gotoConfig(self):
        succeeded = _call("gotoConfig", after="openPort")
        if succeeded:
            self.mode = "config"
        return succeeded

    def supportedUpdateRates(self, kind):
        assert kind == XDI_None and self.mode == "config"
        return [120, 100, 80, 60, 40]

    def setUpdateRate(self, rate):
        assert self.mode == "config" and "enableRadio" not in lab.calls
        self.rate = rate
        return isinstance(rate, int) and _call("setUpdateRate")

    def isRadioEnabled(self):
        return lab.radio

    def disableRadio(self):
        assert self.mode == "config"
        lab.radio = not _call("disableRadio")
        return not lab.radio

    def enableRadio(self, channel):
        assert self.mode == "config" and self.handlers and not lab.radio and 11 <= channel <= 25
        lab.radio = _call("enableRadio", after="setUpdateRate")
        if lab.radio:
            threading.Timer(0.03, self._connect).start()
        return lab.radio

    def gotoMeasurement(self):
        assert len(self.joined) >= 2, "measuring before the sensors have connected"
        succeeded = _call("gotoMeasurement", after="enableRadio")
        if succeeded:
            self.mode = "measurement"
            threading.Thread(target=self._stream, daemon=True).start()
        return succeeded

    def _connect(self):
        self.joined = {name: _Device(name) for name in lab.sensors}
        for sensor in self.joined.values():
            self.handlers[0].onConnectivityChanged(sensor, XCS_Wireless)

    def _stream(self):
        packets = lab.packets
        while self.mode == "measurement" and not all(self.joined[s].handlers for s in SENSORS[:2]):
            time.sleep(0.001)
        for name, counter, force, rate in packets:
            time.sleep(0.002)
            if self.mode != "measurement":
                return
            if counter is None:
                self.handlers[0].onConnectivityChanged(self.joined[name], XCS_Disconnected)
                continue
            packet = SimpleNamespace(
                packetCounter=lambda counter=counter: counter % 2**16,
                containsCalibratedAcceleration=lambda force=force: force is not None,
                containsCalibratedGyroscopeData=lambda: True,
                calibratedAcceleration=lambda force=force: force,
                calibratedGyroscopeData=lambda rate=rate: rate,
            )
            for handler in self.joined[name].handlers:
                handler.onLiveDataAvailable(self.joined[name], packet)


class XsControl:
    @staticmethod
    def construct():
        return XsControl() if _call("construct") else None

    def openPort(self, name, baudrate):
        assert (name, baudrate) == ("COM7", 2_000_000)
        self.station = _Station()
        return _call("openPort", after="scanPorts")

    def device(self, identity):
        assert "openPort" in lab.calls
        name = identity.toXsString()
        return self.station if name == STATION else self.station.joined[name]

    def deviceIds(self):
        assert self.station.mode == "measurement"
        return [_identity(name) for name in (STATION, *self.station.joined)]

    def close(self):
        _call("close", after="construct")


def XsScanner_scanPorts():
    _call("scanPorts", after="construct")
    ports = {"COM3": SENSORS[2], "COM7": STATION} if lab.plugged_in else {"COM3": SENSORS[2]}
    return [
        SimpleNamespace(
            portName=lambda port=port: port,
            baudrate=lambda: 2_000_000,
            deviceId=lambda name=name: _identity(name),
        )
        for port, name in ports.items()
    ]
