"""The adapter that turns OSC feet into native datagrams for the loop."""

import socket
import time

from bridge.address import LOOPBACK, resolve
from bridge.children.context import Context
from bridge.logs import log
from bridge.osc.packets import messages_in, numbers_in
from bridge.wire.layouts import FEET, LONG_FEET
from bridge.wire.messages import pack_values
from tripcore.errors import InputError

ADDRESS = "/tripcore/feet"
SINGLE_TIME_LIMIT = 8192  # s; past it, a float32 steps by a millisecond or more
PATIENCE = 200  # packets with no feet, before that is called a mistake

_ANKLES = 6
_LAYOUTS = {layout.size - 3: layout for layout in (FEET, LONG_FEET)}  # by count, from the time on


class FeetTranslator:
    def __init__(self) -> None:
        self._sequence = 0
        self._without_feet = 0

    def translate(self, packet: bytes, now: float) -> list[bytes]:
        """A native datagram for each sample in the packet. One with no time is stamped `now`."""
        found = [numbers for m in messages_in(packet) if (numbers := numbers_in(m, ADDRESS))]
        self._without_feet = 0 if found else self._without_feet + 1
        if self._without_feet > PATIENCE:
            raise InputError(f"packets arrive at the OSC port with no feet: send to {ADDRESS}")
        return [self._native(tags, values, now) for tags, values in found]

    def _native(self, tags: str, values: list[float], now: float) -> bytes:
        if len(values) == _ANKLES:
            values = [now, *values]
        elif len(values) not in _LAYOUTS:
            raise InputError(
                f"{ADDRESS} has the wrong number of arguments: send the time, then x, y and z of "
                "the left ankle and of the right"
            )
        elif tags[0] == "f" and abs(values[0]) > SINGLE_TIME_LIMIT:
            raise InputError(
                f"the time in {ADDRESS} is too large for a float32: send it as a double (type d), "
                "or leave it out"
            )
        self._sequence += 1
        return pack_values(_LAYOUTS[len(values)], [self._sequence, *values])


def relay(context: Context) -> None:
    listen, peer = context.settings.osc.listen, resolve(context.settings.network.peer or LOOPBACK)
    assert listen is not None
    translator, told = FeetTranslator(), set()
    with (
        socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as inward,
        socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as onward,
    ):
        try:
            inward.bind(listen)
        except OSError as error:
            raise InputError(f"cannot listen for OSC on {listen}: {error.strerror}") from error
        inward.settimeout(0.2)
        dropped = 0
        while context.beat(dropped=dropped):
            try:
                packet, (sender, _) = inward.recvfrom(65536)
                if sender != peer:
                    raise InputError(f"OSC arrives from a host that is not {peer}: set --peer")
                for datagram in translator.translate(packet, time.monotonic()):
                    onward.sendto(datagram, context.loop_address)
            except TimeoutError:
                pass
            except InputError as mistake:
                dropped += 1
                if str(mistake) not in told:  # the messages are a fixed few
                    told.add(str(mistake))
                    log.warning(mistake)
