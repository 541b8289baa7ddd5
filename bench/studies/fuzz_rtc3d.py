"""Feeds the RTC3D decoder damaged streams: each must decode to sane markers, or be refused.

python -m bench.studies.fuzz_rtc3d
"""

import random
from collections import Counter

import numpy as np

from bridge.ndi.rtc3d import Kind, PacketReader, packet, read_frame
from bridge.wire.messages import pack_markers
from firmware_sim.ndi import MISSING, data_packet
from tripcore import InputError

AWKWARD_NUMBERS = (0, 1, 3, 7, 8, 19, 20, 24, 1 << 20, 1 << 28, 0x7F800000, 0x7F800001, 2**32 - 1)
AWKWARD_WORDS = [MISSING, *(number.to_bytes(4) for number in AWKWARD_NUMBERS)]


def damaged(stream, chance):
    data = bytearray(stream)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        match chance.randrange(4):
            case 0:
                data[at : at + 1] = chance.randbytes(1)
            case 1:
                data[at : at + chance.randrange(20)] = chance.randbytes(chance.randrange(20))
            case _:
                data[at & ~3 : (at & ~3) + 4] = chance.choice(AWKWARD_WORDS)
    return bytes(data)


def fuzz(inputs, seed=0):
    chance, outcomes = random.Random(seed), Counter()
    streams = [data_packet(1, 0.5, np.ones((count, 3))) for count in (0, 3, 5)]
    streams.append(packet(Kind.COMMAND, b"OK\0\0") + 2 * streams[1])
    for _ in range(inputs):
        data, reader = damaged(chance.choice(streams), chance), PacketReader()
        cut = chance.randrange(len(data) + 1)
        try:
            frames = [
                read_frame(body) for _, body in reader.feed(data[:cut]) + reader.feed(data[cut:])
            ]
        except InputError:
            outcomes["refused"] += 1
            continue
        for frame in filter(None, frames):
            assert not (abs(frame.markers) >= 1000).any()
            if len(frame.markers) >= 3:
                pack_markers(0, frame.time, frame.markers[:3])
        outcomes["frames" if any(frames) else "nothing yet"] += 1
    return outcomes


if __name__ == "__main__":
    print(dict(fuzz(1_000_000)))
