"""The adapter that turns OSC feet, plans and confirmations into native datagrams for the loop."""

import socket
import time
from contextlib import closing

from bridge.children.context import Context
from bridge.listener import Listener
from bridge.osc.packets import messages_in, numbers_in
from bridge.wire.layouts import FEET, LONG_FEET, PLAN, Command
from bridge.wire.messages import pack_command, pack_values
from tripcore.errors import InputError

ADDRESS = "/tripcore/feet"
PLAN_ADDRESS, CONFIRM_ADDRESS = "/tripcore/plan", "/tripcore/confirm_ground"
SINGLE_TIME_LIMIT = 8192  # s; past it, a float32 steps by a millisecond or more
PATIENCE = 200  # packets with no feet, before that is called a mistake

_ANKLES = 6
_LAYOUTS = {layout.size - 3: layout for layout in (FEET, LONG_FEET)}  # by count, from the time on


def _order_in(message: bytes) -> bytes | None:
    if plan := numbers_in(message, PLAN_ADDRESS):
        if len(values := plan[1]) not in (2, 5, 6, 7):
            raise InputError(
                f"{PLAN_ADDRESS} has the wrong number of arguments: send its number, the foot, "
                "length, duration and clearance, and perhaps width and rise"
            )
        return pack_values(PLAN, [values[0], 0, *values[1:], *[0] * (7 - len(values))])
    if confirmation := numbers_in(message, CONFIRM_ADDRESS):
        if len(numbers := confirmation[1]) != 1 or not 0 < numbers[0] < 2**32:
            raise InputError(f"{CONFIRM_ADDRESS} takes one number from 1, a new one each time")
        return pack_command(int(numbers[0]), Command.CONFIRM_GROUND)
    return None


class FeetTranslator:
    def __init__(self) -> None:
        self._sequence = 0
        self._without_feet = 0

    def translate(self, packet: bytes, now: float) -> list[bytes]:
        """A native datagram for each sample in the packet. One with no time is stamped `now`."""
        messages = list(messages_in(packet))
        found = [numbers for message in messages if (numbers := numbers_in(message, ADDRESS))]
        orders = [order for message in messages if (order := _order_in(message))]
        self._without_feet = 0 if found or orders else self._without_feet + 1
        if self._without_feet > PATIENCE:
            raise InputError(f"packets arrive at the OSC port with no feet: send to {ADDRESS}")
        return orders + [self._native(tags, values, now) for tags, values in found]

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
    listen, translator = context.settings.osc.listen, FeetTranslator()
    assert listen is not None

    def translate(packet: bytes) -> list[bytes]:
        return translator.translate(packet, time.monotonic())

    with (
        closing(Listener("OSC", listen, context.settings.network.peer, "--peer")) as inward,
        socket.socket(type=socket.SOCK_DGRAM) as onward,
    ):
        while context.beat(dropped=inward.refused):
            for datagram in inward.receive(translate, 0.2) or []:
                onward.sendto(datagram, context.loop_address)
