"""One flipped bit, anywhere, costs the chunk that it is in and no more."""

import io
import json
import struct
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from mcap.reader import make_reader
from mcap.records import Message
from mcap.stream_reader import StreamReader

from bridge.recording.header import Header
from bridge.recording.reader import Recording
from bridge.recording.writer import RecordingWriter
from tests.recording.test_fields import BLANKS, VERSION_1
from tripcore import Controller, InputError
from tripcore.pose.calibration import Calibration

CHUNK_HEAD = 53 + 12  # bytes of MCAP's framing, and of zstd's


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Three chunks of records. As with real frames, a picture ends the chunk before its record."""
    path = tmp_path_factory.mktemp("damage") / "small.mcap"
    calibration = Calibration.load(VERSION_1.with_name("calibration.npz"))
    header = Header.describing(Controller(calibration=calibration), {"a": "setting"})
    with closing(RecordingWriter(path, header)) as writer:
        for index, topic in enumerate(["depth", "body", "verdict"] * 3):
            if topic == "depth":
                writer.add_image("depth/image", index, np.full((2, 2), index, np.uint16))
                if index:
                    writer.sync()
            writer.add_record(topic, {"index": index, **BLANKS[topic], "now": float(index)})
    return path


def chunks_of(contents):
    """Each chunk's bytes and the events in it, by MCAP's own reader."""
    found = {}
    for chunk in make_reader(io.BytesIO(contents)).get_summary().chunk_indexes:
        span = range(chunk.chunk_start_offset, chunk.chunk_start_offset + chunk.chunk_length)
        found[span] = set()
        footer = struct.pack("<BQ20x", 2, 20) + contents[:8]
        alone = io.BytesIO(contents[:8] + contents[span.start : span.stop] + footer)
        for record in StreamReader(alone).records:
            if isinstance(record, Message) and record.data.startswith(b'{"index"'):
                found[span].add(json.loads(record.data)["index"])
    return found


def flipped(contents, at, bit, path):
    path.write_bytes(contents[:at] + bytes([contents[at] ^ 1 << bit]) + contents[at + 1 :])
    return path


def events(recording):
    return {
        r.fields["index"]: (r.topic, r.fields, None if r.image is None else r.image.tobytes())
        for r in recording
        if "index" in r.fields
    }


def assert_only_its_chunk_is_lost(path, at, chunks, whole):
    recording = Recording(path)
    kept = events(recording)
    assert kept.items() <= whole.items(), at
    if lost := whole.keys() - kept.keys():
        (inside,) = (indices for span, indices in chunks.items() if at in span)
        # A frame goes with its picture, which may be in the chunk before.
        assert [whole[index][0] for index in lost - inside] in ([], ["depth"]), at
        assert "damaged stretch" in recording.problems[0], at
    return recording, len(lost)


def test_a_flip_anywhere(small, tmp_path):
    contents, original = small.read_bytes(), Recording(small)
    chunks, whole = chunks_of(contents), events(original)
    assert len(chunks) == 4 and len(whole) == 9 and not original.problems
    framing = {at for span in chunks for at in span[:CHUNK_HEAD]}
    ends = {*range(100), *range(len(contents) - 40, len(contents))}
    losses = 0
    for at in sorted(framing | ends | set(range(0, len(contents), 17))):
        path = flipped(contents, at, at % 8, tmp_path / "flipped.mcap")
        recording, lost = assert_only_its_chunk_is_lost(path, at, chunks, whole)
        assert recording.header == original.header, at
        losses += bool(lost)
    assert losses > 100


def test_a_killed_recording_loses_no_more_although_it_has_no_summary(small, tmp_path):
    contents = small.read_bytes()
    _, first, *_, last = chunks = chunks_of(contents)
    path = flipped(contents[: last.stop], at := first[100], 0, tmp_path / "killed.mcap")
    assert assert_only_its_chunk_is_lost(path, at, chunks, events(Recording(small)))[1] == 4


def test_a_wiped_block_over_a_whole_chunk_is_told(small, tmp_path):
    contents = bytearray(small.read_bytes())
    *_, last = chunks_of(contents)
    contents[last.start : last.stop] = bytes(len(last))
    (path := tmp_path / "wiped.mcap").write_bytes(contents)
    assert len(events(recording := Recording(path))) == 6 and "damaged" in recording.problems[0]


def test_version_1_is_replayed_and_reported_past_a_flip_in_its_first_chunk(cli, tmp_path):
    contents = VERSION_1.read_bytes()
    first, *_ = chunks = chunks_of(contents)
    path = flipped(contents, at := first[200], 3, tmp_path / "flipped.mcap")
    assert assert_only_its_chunk_is_lost(path, at, chunks, events(Recording(VERSION_1)))[1]
    for command in ("replay", "report"):
        done = cli(command, path)
        assert done.returncode == 0 and "damaged stretch" in done.stdout, done.stderr


def test_version_1_has_one_header_whose_damage_is_a_plain_error(tmp_path):
    contents, refused = VERSION_1.read_bytes(), 0
    first, *_ = chunks_of(contents)
    metadata = contents.index(b"\x08\0\0\0tripcore") - 9
    for at in [*range(60), *range(metadata, metadata + 500, 3)]:
        try:
            path = flipped(contents[: first.start], at, at % 8, tmp_path / "flipped.mcap")
            Recording(path).header.make_controller()
        except InputError:
            refused += 1
    assert refused > 100


def test_a_later_part_that_cannot_be_opened_is_named(tmp_path):
    (path := Path(tmp_path, "walk.mcap")).write_bytes(contents := VERSION_1.read_bytes())
    flipped(contents, 0, 0, tmp_path / "walk.part2.mcap")
    assert events(recording := Recording(path)) and "walk.part2.mcap" in recording.problems[0]
