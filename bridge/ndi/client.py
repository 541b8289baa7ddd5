"""One connection to an RTC3D server."""

import socket
import time
from contextlib import suppress

from bridge.ndi.rtc3d import Frame, Kind, PacketReader, packet, read_frame
from tripcore import InputError

GREETING = ("Version 1.0", "SetByteOrder BigEndian", "StreamFrames AllFrames 3d")
WAIT = 0.5  # s, at most, in any one call
SILENCE = 3.0  # s without markers, after which the connection is given up


class Client:
    """Raises OSError or InputError when the connection is of no more use."""

    def __init__(self, server: tuple[str, int]) -> None:
        self._socket = socket.create_connection(server, timeout=WAIT)
        self._reader = PacketReader()
        self._unsent = list(GREETING)
        self._last_frame = time.monotonic()

    def receive(self) -> list[Frame]:
        if self._unsent:  # one at a time, each after the last one's reply
            self._command(self._unsent.pop(0))
        frames = []
        for kind, body in self._read():
            if kind == Kind.ERROR:
                raise InputError(f"it answered {body[:200].decode('ascii', 'replace')!r}")
            if kind == Kind.DATA and (frame := read_frame(body)):
                frames.append(frame)
                self._last_frame = time.monotonic()
        if time.monotonic() - self._last_frame > SILENCE:
            raise InputError("it sends no markers: is an experiment open in First Principles?")
        return frames

    def close(self) -> None:
        with self._socket, suppress(OSError):
            self._command("Bye")

    def _read(self) -> list[tuple[int, bytes]]:
        try:
            data = self._socket.recv(1 << 16)
        except TimeoutError:
            return []
        if not data:
            raise ConnectionError("it closed the connection")
        return self._reader.feed(data)

    def _command(self, text: str) -> None:
        self._socket.sendall(packet(Kind.COMMAND, text.encode()))
