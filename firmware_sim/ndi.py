"""A stand-in for an NDI optical system: three markers on the camera, and their RTC3D server."""

import select
import socket
import socketserver
import struct
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from bridge.ndi import rtc3d
from bridge.ndi.rtc3d import Kind, packet
from tripcore import InputError
from tripcore.walk import Floats

MARKERS_ON_CAMERA = np.array([[-0.07, -0.03, 0.0], [0.08, -0.03, 0.0], [0.02, -0.12, -0.03]])  # m
MISSING = struct.pack(">f", -3.697314e28)
MISSING_AS_NAN = b"\xff" * 4


def markers_at(camera_to_optical: Floats) -> Floats:
    """(..., 3, 3): where the three markers are, for one 4 x 4 pose or many."""
    turned = MARKERS_ON_CAMERA @ np.swapaxes(camera_to_optical[..., :3, :3], -1, -2)
    return np.asarray(turned + camera_to_optical[..., None, :3, 3])


def data_packet(number: int, t: float, markers: Floats, missing: bytes = MISSING) -> bytes:
    """`markers` is (N, 3) in metres, with NaN for a hidden one."""
    body = rtc3d.COUNT.pack(len(markers)) + b"".join(
        struct.pack(">4f", *(1000 * marker), 1) if np.isfinite(marker).all() else 4 * missing
        for marker in markers
    )
    size = rtc3d.COMPONENT.size + len(body)
    header = rtc3d.COMPONENT.pack(size, rtc3d.MARKERS_COMPONENT, number, round(1e6 * t))
    return packet(Kind.DATA, rtc3d.COUNT.pack(1) + header + body)


class NdiServer(socketserver.ThreadingTCPServer):
    """Serves `markers(seconds since its start)` on loopback, within a `with` block."""

    allow_reuse_address = True

    def __init__(
        self, markers: Callable[[float], Floats], rate: float = 100, port: int = 0
    ) -> None:
        super().__init__(("127.0.0.1", port), _Connection)
        self.address: tuple[str, int] = self.socket.getsockname()
        self.markers, self.rate, self.started = markers, rate, time.monotonic()
        self.open = True
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def server_close(self) -> None:
        self.open = False
        self.shutdown()
        super().server_close()


class _Connection(socketserver.BaseRequestHandler):
    server: NdiServer
    big_endian = streaming = False

    def handle(self) -> None:
        self.request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        reader, server = rtc3d.PacketReader(), self.server
        with suppress(OSError, InputError):
            while server.open:
                wait = -(time.monotonic() - server.started) % (1 / server.rate)
                if not select.select([self.request], [], [], wait)[0]:
                    if self.streaming:
                        self._send_frame()
                    continue
                data = self.request.recv(4096)
                commands = [body.strip(b"\0").lower() for _, body in reader.feed(data)]
                if not data or b"bye" in commands:
                    return
                for command in commands:
                    self._obey(command)

    def _obey(self, command: bytes) -> None:
        match command.split():
            case [b"version", b"1.0"]:
                pass
            case [b"setbyteorder", b"bigendian"]:
                self.big_endian = True
            case [b"streamframes", b"allframes", *_] if self.big_endian:
                self.streaming = True
            case _:
                self.request.sendall(packet(Kind.ERROR, b"Command not supported"))
                return
        self.request.sendall(packet(Kind.COMMAND, b"OK"))

    def _send_frame(self) -> None:
        number = int((time.monotonic() - self.server.started) * self.server.rate)
        t = number / self.server.rate
        self.request.sendall(data_packet(number, t, self.server.markers(t)))
