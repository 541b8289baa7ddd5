import numpy as np
import pytest

from bridge.rings import Rings
from bridge.rings.ring import Ring
from tests.loop.waiting import supervising
from tripcore import InputError, Intrinsics, Reason

CAMERA = Intrinsics(32, 16, 20.0, 21.0, 15.5, 7.5)


def test_a_reader_gets_records_in_order_and_counts_those_overwritten():
    ring = Ring(4, 8)
    reader = ring.reader()
    assert ring.newest() is None
    ring.write_bytes(b"a", b"", b"b")
    assert list(reader.drain()) == [(0, b"ab")]
    for value in range(10):
        ring.write_bytes(bytes([value]))
    assert list(reader.drain()) == [(n + 1, bytes([n])) for n in range(6, 10)]
    assert (reader.missed, list(reader.drain())) == (6, [])
    assert ring.read(0) is None and ring.read(11) is None


def test_a_record_too_long_is_refused():
    with pytest.raises(ValueError, match="at most 8 bytes"):
        Ring(2, 8).write_bytes(bytes(9))


def test_frames_and_faults_come_back_as_written():
    rings = Rings.create()
    depth = np.arange(512, dtype=np.uint16).reshape(16, 32)
    pose = np.vstack([np.arange(12.0).reshape(3, 4), [0, 0, 0, 1]])
    rings.depth.write(1.5, depth, CAMERA, pose)
    rings.depth.write_fault(Reason.NO_CAMERA)
    frame, fault = rings.depth.read(0), rings.depth.newest()
    assert (frame.taken, frame.camera, frame.reasons) == (1.5, CAMERA, 0)
    assert np.array_equal(frame.pixels, depth) and np.array_equal(frame.camera_to_world, pose)
    assert (fault.number, fault.reasons, fault.pixels) == (1, Reason.NO_CAMERA, None)
    colour = np.random.default_rng(0).integers(0, 255, (4, 5, 3), dtype=np.uint8)
    rings.colour.write(2.0, colour)
    assert np.array_equal(rings.colour.newest().pixels, colour)
    with pytest.raises(InputError):
        rings.depth.write(0, depth[:8], CAMERA)


def test_a_record_being_overwritten_by_another_process_is_never_returned():
    with supervising("tests.loop.children:scribble") as watched:
        ring = watched.context.rings.colour
        whole = refused = 0
        while min(whole, refused) < 100:
            assert watched.process.poll() is None
            oldest = max(ring.count - ring.slots, 0)
            for record in map(ring.read, (oldest, oldest + 1)):
                whole, refused = whole + bool(record), refused + (oldest > 0 and not record)
                assert not record or record.pixels.min() == record.pixels.max() == record.taken
