"""The adapter that sends the verdicts on as OSC, under the receivers' fail-safe rules."""

import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pythonosc.osc_message_builder import build_msg

from bridge.children.context import Context
from bridge.wire.encoder import Encoder
from bridge.wire.layouts import Valid
from bridge.wire.receiver import PATIENCE, Reading, Receiver
from tripcore.codes import Reason
from tripcore.controller.records import record_of

POLL = 0.002  # s between looks at the journal, which cannot be waited on
REARM = 0.2  # s that an event must lie further ahead than the lead, to be the next stride's

_FEET = {"left": Valid.LEFT, "right": Valid.RIGHT}


class Feedback:
    def __init__(self, event_lead: float = 0) -> None:
        self._lead = event_lead
        self._armed: set[str] = set()

    def packets(self, reading: Reading) -> list[bytes]:
        return [build_msg(f"/tripcore/{name}", values).dgram for name, values in self._say(reading)]

    def _say(self, reading: Reading) -> Iterator[tuple[str, list[int | float]]]:
        yield "level", [int(reading.level)]
        yield "stop", [int(reading.stop)]
        for foot, advice in zip(_FEET, reading.advice, strict=True):
            yield f"{foot}/advice", list(advice)
        fields: dict[str, Any] = vars(reading.verdict) if reading.verdict else {"valid": 0}
        if reading.verdict:
            yield "reasons", [int(fields["reasons"])]
        yield "plan", [int(fields.get("plan", 0)), int(reading.level)]
        for foot, length in zip(_FEET, reading.free_length, strict=True):
            yield f"{foot}/free_length", [length]
        yield "ground", [int(reading.ground.kind), *reading.ground[1:]]
        standing = int(fields.get("reasons", 0)) & Reason.STANDING  # no event is near
        for foot, bit in _FEET.items():
            if not int(fields["valid"]) & bit:
                self._armed -= {f"{foot}/toe_off", f"{foot}/heel_strike"}
                continue
            yield f"{foot}/landing", list(fields[f"{foot}_landing"])
            waits = {event: fields[f"{foot}_{event}_in"] for event in ("toe_off", "heel_strike")}
            yield f"{foot}/gait", [int(fields[f"{foot}_swinging"]), *waits.values()]
            for event, wait in waits.items():
                if not standing and self._is_due(f"{foot}/{event}", wait):
                    yield f"{foot}/{event}", [wait]

    def _is_due(self, event: str, wait: float) -> bool:
        """True once a stride, though the predicted time wavers."""
        if wait > self._lead + REARM:
            self._armed.add(event)
        elif wait <= self._lead and event in self._armed:
            self._armed.remove(event)
            return True
        return False


def relay(context: Context) -> None:
    settings = context.settings.osc
    assert settings.send_to is not None
    send_to = settings.send_to.resolved()
    journal, encoder = context.rings.journal.reader(), Encoder()
    receiver = Receiver(accept_simulated=settings.accept_simulated)
    feedback = Feedback(settings.event_lead)
    last_sent = 0.0
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:

        def send(reading: Reading) -> None:
            for packet in feedback.packets(reading):
                with suppress(OSError):  # a cable that is out now may be back for the next
                    sender.sendto(packet, send_to)

        while context.beat():
            records = (record_of(raw) for _, raw in journal.drain())
            verdicts = [
                encode(fields)
                for kind, fields in records
                if kind == "verdict"
                for encode in (encoder.verdict_datagram, encoder.ground_datagram)
            ]
            now = time.monotonic()
            if verdicts or now - last_sent > PATIENCE:
                send(receiver.update(now, verdicts, plan=None))
                last_sent = now
            time.sleep(POLL)
        send(Reading())
