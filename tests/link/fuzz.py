"""Seeded damage to sound datagrams. `python -m bench.studies.fuzz` runs it under sanitizers."""

import math
import random
import struct
from collections import Counter

import numpy as np

from bridge.wire import layouts
from bridge.wire.decoder import Decoder
from bridge.wire.encoder import Encoder
from bridge.wire.messages import pack, pack_command, pack_feet, pack_markers, pack_plan
from firmware_sim.mvn_stream import MvnStream
from tests.link.records import LEFT, RIGHT, random_forecast

AWKWARD = [0, -1, 0.5, 1, 2, 3, 4, 12, 13, 32, 33, 255, 2**31, 2**32, 2**53, 2**63, 2**64, 1e-40]
AWKWARD += [1e7, 3e38, -3e38, math.inf, -math.inf, math.nan, *layouts.LAYOUTS]
BODY = {
    **dict.fromkeys(["left_ankle", "left_toe"], np.array(LEFT)),
    **dict.fromkeys(["right_ankle", "right_toe"], np.array(RIGHT)),
    **dict.fromkeys(["left_rotation", "right_rotation", "pelvis_rotation"], np.full(4, 0.5)),
    "pelvis": np.array([0, 0, 1.0]),
}


def native_stream():
    for i in range(24):
        big, t = i % 2 == 1, i / 8
        feet = pack_feet(i, t, **BODY, big_endian=big)
        yield from Encoder(big).split_datagrams(feet, random_forecast(i, t, count=i % 4))
        yield pack_feet(i, t + 0.01, LEFT, RIGHT, big_endian=big)
        yield pack(layouts.LANDINGS, time=t + 0.02, left_state=i % 3, right_state=1)
        yield pack_markers(i, t, np.eye(3))
        yield pack_command(i, i % 7, i)
        yield pack_plan(i, ("left", "right", None)[i % 3], 0.3, 1, 0.05)


def mvn_stream():
    for i in range(48):
        for person in range(3):
            body = {k: v + person if len(v) == 3 else v for k, v in BODY.items()}
            stream = MvnStream(
                y_up=i % 5 == 0, character=(person + i // 12) % 3, gloves=i % 3 == 0,
                items_per_datagram=(255, 9, 44)[i % 3],
            )  # fmt: skip
            yield from stream.datagrams(i, i / 60, body)
        items = b"".join(struct.pack(">i6f", s, 0, 90 * (s == 1), s, i, 5, 9) for s in range(1, 24))
        yield b"MXTP01" + struct.pack(">IBBI8x", i, 0x80, 23, 17 * i + 8) + items


STREAMS = {"native": native_stream, "mvn": mvn_stream}


def damaged(datagram, chance):
    data = bytearray(datagram)
    for _ in range(chance.choice([1, 1, 1, 2, 8])):
        way, reach = chance.randrange(7), chance.choice([24, 80, len(data)])
        at = chance.randrange(max(1, min(reach, len(data))))
        if way == 0:
            del data[at:]
        elif way == 1:
            data += chance.randbytes(chance.choice([1, 8, 28, 32, 500]))
        elif way == 2:
            at -= at % 8
            data[at : at + 8] = struct.pack(chance.choice("<>") + "d", chance.choice(AWKWARD))
        elif way == 3:
            at -= at % 4
            data[at : at + 4] = struct.pack(">f", chance.choice(AWKWARD))
        elif way == 4:
            data[at:] = chance.randbytes(len(data) - at)
        else:
            data[at : at + 1] = chance.randbytes(1)
    return data


def check(events):
    """What the core relies on."""
    if body := events.get("body"):
        assert math.isfinite(body["time"]) and 0 <= body["has"] <= 15
        assert all(abs(value) <= 1e7 for point in body["ankle"] + body["toe"] for value in point)
        assert not body["has"] & 8 or abs(math.hypot(*body["pelvis_rotation"]) - 1) < 1e-9
    if forecast := events.get("forecast"):
        assert 0 <= forecast["count"] <= 3
        for swing in forecast["swings"][: forecast["count"]]:
            assert swing["foot"] in (0, 1) and 0 <= swing["first_ahead"] <= 32
            assert np.isfinite(swing["path"]).all() and np.isfinite(swing["landing"]).all()


def fuzz(name, inputs, seed=0):
    """Decode `inputs` damaged datagrams among sound ones, and count their outcomes."""
    chance, stream, outcomes, done = random.Random(seed), list(STREAMS[name]()), Counter(), 0
    while done < inputs:
        decoder, share = Decoder(), chance.choice([0.2, 0.9, 1])
        for datagram in stream * 3:
            spoil = chance.random() < share
            data = damaged(datagram, chance) if spoil else datagram
            # An allocation of the exact size, so that reading one byte too far is caught.
            outcome, events = decoder.read(np.frombuffer(data, np.uint8).copy())
            check(events)
            outcomes[outcome.name] += spoil
            done += spoil
    return outcomes
