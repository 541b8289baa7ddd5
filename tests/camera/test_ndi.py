import socket
import struct
from contextlib import closing, contextmanager

import numpy as np
import pytest

from bench.studies.fuzz_rtc3d import fuzz
from bridge.children.supervisor import Child, Supervisor
from bridge.ndi.client import Client
from bridge.ndi.rtc3d import Kind, PacketReader, packet, read_frame
from bridge.rings import Rings
from bridge.settings import Settings
from bridge.wire.messages import unpack
from firmware_sim.ndi import MISSING, MISSING_AS_NAN, NdiServer, data_packet
from tests.loop.waiting import until
from tripcore import InputError

MARKERS = np.array([[1, 2, 3], [0.5, -0.25, 0.125], [-1, 0, 1.5], [0, 0, 2]])
VALUES = (1000, 2000, 3000, 1, 500, -250, 125, 1, -1000, 0, 1500, 1)
BY_HAND = struct.pack(">IIIIIIQI12f", 84, 3, 1, 72, 1, 7, 2_500_000, 3, *VALUES)


def test_three_markers_make_the_documented_84_bytes():
    assert data_packet(7, 2.5, MARKERS[:3]) == BY_HAND
    frame = read_frame(BY_HAND[8:])
    assert (frame.number, frame.time) == (7, 2.5) and (frame.markers == MARKERS[:3]).all()


@pytest.mark.parametrize("missing", [MISSING, MISSING_AS_NAN])
def test_both_forms_of_a_missing_marker(missing):
    markers = read_frame(BY_HAND[8:52] + missing + BY_HAND[56:]).markers
    assert np.isnan(markers).all(axis=1).tolist() == [False, True, False]


def test_other_components_are_stepped_over():
    force = struct.pack(">IIIQ6f", 44, 3, 7, 0, *range(6))
    assert read_frame(struct.pack(">I", 1) + force) is None
    assert (read_frame(struct.pack(">I", 2) + force + BY_HAND[12:]).markers == MARKERS[:3]).all()


@pytest.mark.parametrize("piece", [1, 5, 84, 1000])
def test_packets_may_arrive_in_any_pieces(piece):
    stream, reader = packet(Kind.COMMAND, b"OK") + 2 * BY_HAND, PacketReader()
    packets = [p for at in range(0, len(stream), piece) for p in reader.feed(stream[at:][:piece])]
    assert packets == [(1, b"OK"), (3, BY_HAND[8:]), (3, BY_HAND[8:])]


@pytest.mark.parametrize("stream", [b"HTTP/1.1 400", bytes(8)])
def test_another_protocol_is_named(stream):
    with pytest.raises(InputError, match="is this an RTC3D server"):
        PacketReader().feed(stream)


def test_fuzzed_streams_decode_or_are_refused():
    outcomes = fuzz(20_000)
    assert min(outcomes["frames"], outcomes["refused"]) > 2000


def test_the_server_s_own_error_is_passed_on():
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        closing(Client(server.getsockname())) as client,
        server.accept()[0] as connection,
    ):
        connection.sendall(packet(Kind.ERROR, b"No session"))
        with pytest.raises(InputError, match="No session"):
            client.receive()


@contextmanager
def adapter(server, markers):
    with socket.socket(type=socket.SOCK_DGRAM) as loop:
        loop.bind(("127.0.0.1", 0))
        loop.settimeout(60)
        child = Child("ndi", "bridge.ndi.child:forward", {"server": server, "markers": markers}, 30)
        with closing(Supervisor([child], Settings(), Rings.create(), loop.getsockname())) as boss:
            boss.check()
            yield lambda: unpack(loop.recv(512))


def test_the_adapter_sends_native_markers_and_outlives_its_server():
    hidden = np.where([[0], [0], [0], [1]], np.nan, MARKERS)
    first = NdiServer(lambda t: MARKERS)
    with adapter(first.address, (4, 1, 2)) as receive:
        with first:
            message = receive()
            assert message.visible == 7
            assert message.positions == pytest.approx(MARKERS[[3, 0, 1]].ravel())
            assert receive().time > message.time
        with NdiServer(lambda t: hidden, port=first.address[1]):
            until(lambda: receive().visible == 6)


def test_a_marker_number_that_the_server_lacks_is_named(capfd):
    with NdiServer(lambda t: MARKERS) as server, adapter(server.address, (1, 2, 9)):
        until(lambda: "it has 4, so no number 9" in capfd.readouterr().err)
