"""The MVN decoder beside struct and NumPy."""

import struct

import numpy as np
import pytest
import pyximport

from bridge.wire.decoder import Decoder
from firmware_sim.mvn_stream import MvnStream
from firmware_sim.walks import generated_walk
from firmware_sim.xsens_computer import samples

# The time, then the pelvis, the right foot and toe, and the left foot and toe. The peers trust each
# segment's place and check nothing; the decoder also checks ids, values, units, axes and order.
LAYOUT = struct.Struct(">12xI8x 4x7f 512x 4x7f 4x7f 64x 4x7f 4x7f")
SEGMENTS = np.array([0, 17, 18, 21, 22])


def with_struct(datagram):
    return LAYOUT.unpack_from(datagram)


def with_numpy(datagram):
    segments = np.frombuffer(datagram, ">f4", offset=24).reshape(-1, 8).take(SEGMENTS, 0)
    return int.from_bytes(datagram[12:16], "big"), segments[:, 1:].astype(float)


@pytest.fixture(scope="module")
def decode_all(tmp_path_factory):
    importers = pyximport.install(build_dir=str(tmp_path_factory.mktemp("decode_all")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CFLAGS", "-O0 -g0")  # quick to build; the decoder is already compiled
        from bench.decode_all import decode_all
    pyximport.uninstall(*importers)
    return decode_all


@pytest.mark.parametrize(("peer", "gate"), [(with_struct, 2), (with_numpy, 7)])
def test_mvn_decoder(beside, decode_all, peer, gate):
    walk = samples(generated_walk(5.0))
    datagrams = [MvnStream().datagrams(i, t, sample)[0] for i, (t, sample) in enumerate(walk)]
    block = np.frombuffer(b"".join(datagrams), np.uint8).reshape(len(datagrams), -1)
    decoder, last = Decoder(), datagrams[-1]

    body = decode_all(decoder, block)
    milliseconds, *values = peer(last)
    segments = np.reshape(values, (5, 7))
    assert body["time"] == milliseconds / 1000
    assert [body["pelvis"], *body["ankle"], *body["toe"]] == segments[[0, 3, 1, 4, 2], :3].tolist()
    np.testing.assert_allclose(body["foot_rotation"], segments[[3, 1], 3:], atol=1e-6)
    beside(
        lambda: decode_all(decoder, block),
        lambda: peer(last),
        peer_name=peer.__name__.removeprefix("with_"),
        target=2,
        gate=gate,
        repeats=len(datagrams),
    )
