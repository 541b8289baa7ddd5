"""The fail-safe rules, on the same cases for the Python receiver and its MATLAB twin."""

import socket
import time
from contextlib import closing

import numpy as np
import pytest

from bridge.wire.layouts import VERDICT
from bridge.wire.messages import pack
from bridge.wire.receiver import Receiver
from firmware_sim.firmware import Firmware
from tests.link.octave import needs_octave, octave
from tripcore import Level, Reason


def verdict(sequence, level=2, **fields):
    return pack(
        VERDICT, sequence=sequence, level=level, left_advice=(0.1, 0, 0), stop=1, **fields
    )  # fmt: skip


NOTHING = bytes(512)  # a block's initial zeros
NAN = verdict(3)[:-8] + np.float64("nan").tobytes()
FLOWING = [(0, verdict(1), None, 0), (0.02, verdict(2), None, 2)]

# Each step: the time, what arrives, the feet's clock, any plan of one's own, and the level due.
CASES = {
    "initial zeros": [(0, NOTHING, None, 0), (0.02, NOTHING, None, 0)],
    "either byte order": [*FLOWING, (0.04, verdict(3, 3, big_endian=True), None, 3)],
    "silence": [*FLOWING, (0.119, NOTHING, None, 2), (0.121, NOTHING, None, 0)],
    "a held value": [*FLOWING, *((t, verdict(2), None, 2 * (t < 0.12)) for t in (0.1, 0.13, 0.15))],
    "a straggler": [*FLOWING, (0.03, verdict(4, 3), None, 3), (0.04, verdict(3, 1), None, 3)],
    "a straggler after a stall": [*FLOWING, (1, verdict(1, 1), None, 0), (1.02, NOTHING, None, 0)],
    "a restart": [
        (0, verdict(900), None, 0),
        (0.02, verdict(901), None, 2),
        (2, verdict(1), None, 0),
        (2.02, verdict(2, 1), None, 1),
    ],
    "a queue read one by one": [
        (0, verdict(1, time=0), 0, 0),
        (0.02, verdict(2, time=0.02), 0.02, 2),
        (0.04, verdict(3, time=0.04), 0.139, 2),
        (0.06, verdict(4, time=0.06), 0.161, 0),
        (0.08, verdict(5, time=0.08), 2.0, 0),
    ],
    "feet from the model's last run": [*FLOWING, (0.04, verdict(3, time=50), 0.04, 0)],
    "a clock that went back": [*FLOWING, (-5, NOTHING, None, 0)],
    "simulated": [*FLOWING, (0.04, verdict(3, 1, reasons=Reason.SIMULATED | 1 << 27), None, 0)],
    "advice with unknown": [*FLOWING, (0.04, verdict(3, 0), None, 0)],
    "clear for a step that nobody planned": [*FLOWING, (0.04, verdict(3, 1, plan=4), None, 0)],
    "clear for one's own plan alone": [
        *FLOWING,
        (0.04, verdict(3, 1, plan=4), None, 5, 0),
        (0.06, verdict(4, 1), None, 5, 0),
        (0.08, verdict(5, 2, plan=4), None, 5, 2),
        (0.10, verdict(6, 1, plan=5), None, 5, 1),
    ],
    "junk is no sign of life": [
        *FLOWING,
        (0.06, NAN, None, 2),
        (0.08, verdict(4, 7), None, 2),
        (0.1, verdict(5, 1)[:8] + bytes(8) + verdict(5, 1)[16:], None, 2),
        (0.13, NOTHING, None, 0),
    ],
}


def expected(steps):
    return [[level, 0.1 * bool(level), bool(level)] for *_, level in steps]


@pytest.mark.parametrize("name", CASES)
def test_python_receiver(name):
    receiver = Receiver()
    readings = [receiver.update(now, [datagram], *own) for now, datagram, *own, _ in CASES[name]]
    assert [[r.level, r.advice[0][0], r.stop] for r in readings] == expected(CASES[name])


@needs_octave
@pytest.mark.parametrize("as_doubles", [False, True])
def test_matlab_receiver(tmp_path, as_doubles):
    lines = ["result = {};"]
    for steps in CASES.values():
        lines.append("state = tripcore_failsafe_start(); rows = [];")
        for now, datagram, feet, *plan, _ in steps:
            received = f"uint8({list(datagram)})"
            received = f"typecast({received}, 'double')" if as_doubles else received
            feet = [] if feet is None else feet
            arguments = ", ".join(map(str, [received, now, feet, 0, *plan]))
            lines.append(f"[v, state] = tripcore_failsafe(state, {arguments});")
            lines.append("rows(end + 1, :) = [v.level, v.left_advice(1), v.stop];")
        lines.append("result{end + 1} = rows;")
    result, _ = octave(tmp_path, "\n".join(lines))
    assert dict(zip(CASES, result, strict=True)) == {k: expected(v) for k, v in CASES.items()}


def test_simulated_verdicts_are_accepted_when_asked_for():
    receiver = Receiver(accept_simulated=True)
    for sequence in (1, 2):
        reading = receiver.update(sequence / 60, [verdict(sequence, 1, reasons=Reason.SIMULATED)])
    assert reading.level == Level.CLEAR


def test_the_firmware_drains_a_backlog_and_does_not_trust_it():
    with closing(Firmware()) as firmware, socket.socket(type=socket.SOCK_DGRAM) as sender:
        for sequence in range(1, 400):  # more than the queue holds, so the newest are dropped
            sender.sendto(verdict(sequence, 1), firmware.address)
        assert firmware.poll().level == Level.UNKNOWN
        for sequence in range(400, 500):  # one is enough, unless this process stalls
            sender.sendto(verdict(sequence, 3), firmware.address)
            time.sleep(0.005)
            if (reading := firmware.poll()).level:
                break
        assert (reading.level, reading.verdict.sequence) == (Level.TRIP, sequence)
        time.sleep(0.11)
        assert firmware.poll().level == Level.UNKNOWN
