import json
import re
import shutil
import stat
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import numpy as np
import pytest
from mcap.reader import make_reader
from mcap.writer import Writer
from mcap_ros2.decoder import DecoderFactory

from bridge.recording import header, images, writer
from bridge.recording.reader import Recording
from bridge.recording.recorder import Copier
from bridge.recording.replay import Comparison, replay
from firmware_sim.walks import generated_walk
from tests.recording.making import record_walk
from tripcore import Controller, InputError


def compared(path):
    recording, comparison = Recording(path), Comparison()
    for record, verdict in replay(recording, recording.header.make_controller()):
        if verdict:
            comparison.add(recording.seconds, record.fields, verdict)
    return recording, comparison


def test_a_replay_gives_what_went_over_the_wire(recorded):
    recording = Recording(recorded.path)
    replayed = [v for _, v in replay(recording, recording.header.make_controller()) if v]
    assert {verdict.level for verdict in recorded.verdicts} == {0, 1, 2, 3}
    for sent, again in zip(recorded.verdicts, replayed, strict=True):
        assert sent.level == again["assessment"]["level"]
        assert list(sent.left_landing) == again["feet"][0]["landing"]
    assert not recording.problems
    assert stat.S_IMODE(recorded.path.stat().st_mode) == 0o600


def test_the_command_says_where_other_settings_differ(recorded, cli, tmp_path):
    assert "identical" in cli("replay", recorded.path).stdout
    (settings := tmp_path / "other.toml").write_text("[risk]\nchecker = 'paper'\n")
    result = json.loads(cli("replay", recorded.path, "--config", settings, "--json").stdout)
    assert result["other_level"] > 0
    assert any(span["recorded"] == "caution" for span in result["spans"])


def test_the_starting_profile_and_all_parts_are_in_it(tmp_path):
    learner = Controller()
    learner.run(generated_walk(20, speed=1.3))
    learner.profile().save(profile := tmp_path / "profile.npz")
    (bystander := tmp_path / "walk.part2.mcap").write_text("someone else's")
    made = record_walk(tmp_path / "walk.mcap", 3, part_bytes=1 << 20, gait__profile=profile)
    profile.unlink()
    recording, comparison = compared(made.path)
    assert len(recording.parts) > 2 and not recording.problems
    assert (comparison.verdicts, comparison.different) == (len(made.verdicts), 0)
    assert bystander.read_text() == "someone else's"
    assert "exact replay is impossible" in compared(recording.parts[1])[0].problems[0]


def test_dropped_records_are_counted_and_owned_up_to(tmp_path):
    made = record_walk(tmp_path / "walk.mcap", skip=range(1, 15))
    recording, comparison = compared(made.path)
    assert recording.dropped == made.dropped > 0
    assert comparison.different > 0
    assert "exact replay is impossible" in recording.problems[0]


def test_it_pauses_before_the_disk_is_full_and_goes_on_when_there_is_room(tmp_path, monkeypatch):
    free = iter([1e9, 1e9, 1e9, 2e8, 2e8, 1e9, 1e9, 1e9])
    monkeypatch.setattr(writer.shutil, "disk_usage", lambda _: SimpleNamespace(free=next(free)))
    made = record_walk(tmp_path / "walk.mcap", 3)
    recording, _ = compared(made.path)
    assert len(recording.parts) == 2
    assert recording.dropped == made.dropped > 0
    assert len(recording.problems) == 1  # both parts are whole
    assert float(re.search(r"the first at (\S+) s", recording.problems[0])[1]) < 1.1


def test_a_disk_with_no_room_is_refused_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr(writer.shutil, "disk_usage", lambda _: SimpleNamespace(free=200 << 20))
    with pytest.raises(InputError, match="200 MB free"):
        record_walk(tmp_path / "walk.mcap", 1)
    assert not list(tmp_path.iterdir())


def test_each_colour_picture_is_recorded_once_and_changes_no_verdict(tmp_path, monkeypatch):
    picture, copy = np.arange(8 * 6 * 3, dtype=np.uint8).reshape(8, 6, 3), Copier.copy

    def copy_with_colour(copier):
        copy(copier)
        copier.context.rings.colour.write(copier.context.rings.depth.newest().taken, picture)
        copier.copy_colour()
        copier.copy_colour()

    monkeypatch.setattr(Copier, "copy", copy_with_colour)
    made = record_walk(tmp_path / "walk.mcap", 1)
    recording, comparison = compared(made.path)
    pictures = [record.image for record in recording if record.topic == "colour"]
    assert np.array_equal(pictures, [picture] * 2) and comparison.different == 0


def test_a_cut_file_gives_what_it_holds(recorded, tmp_path):
    contents = recorded.path.read_bytes()
    (path := tmp_path / "cut.mcap").write_bytes(contents[: len(contents) // 2])
    recording, comparison = compared(path)
    assert 3 < recording.seconds < 4.5 and comparison.different == 0
    assert recording.problems == [f"cut.mcap is cut short at {recording.seconds:.2f} s"]


def test_foreign_and_newer_files_are_refused(tmp_path, monkeypatch):
    (text := tmp_path / "text.mcap").write_text("t,x,y\n")
    foreign = Writer(str(tmp_path / "foreign.mcap"))
    foreign.start()
    foreign.finish()
    with monkeypatch.context() as patch:
        patch.setattr(header, "FORMAT_VERSION", 99)
        newer = record_walk(tmp_path / "newer.mcap", 1).path
    for path, message in (
        (text, "not an MCAP file"),
        (tmp_path / "foreign.mcap", "not a tripcore recording"),
        (newer, "version 99.*upgrade"),
    ):
        with pytest.raises(InputError, match=message):
            Recording(path)


def test_a_recording_is_never_overwritten(recorded, cli, tmp_path):
    copy = Path(shutil.copy(recorded.path, tmp_path))
    addresses = ("--listen", "127.0.0.1:0", "--camera", "none")
    for arguments in (("run", *addresses, "--record", copy), ("report", copy, "--out", copy)):
        result = cli(*arguments)
        assert result.returncode and "exists" in result.stderr
    assert copy.read_bytes() == recorded.path.read_bytes()


def test_other_programs_can_read_it(recorded):
    topics = Counter()
    with recorded.path.open("rb") as file:
        for schema, channel, message in make_reader(file).iter_messages():
            topics[channel.topic] += 1
            if topics[channel.topic] == 1 and channel.message_encoding == "json":
                jsonschema.validate(json.loads(message.data), json.loads(schema.data))
            elif topics[channel.topic] == 1:
                picture = DecoderFactory().decoder_for("cdr", schema)(message.data)
                decode = DecoderFactory().decoder_for("cdr", schema)
    assert (picture.encoding, picture.width, picture.step) == ("16UC1", 424, 848)
    first = next(record.image for record in Recording(recorded.path) if record.topic == "depth")
    assert bytes(picture.data) == first.tobytes()
    assert topics["/verdict"] == topics["/health"] == len(recorded.verdicts)
    assert "/colour/image" not in topics

    rgb = np.arange(4 * 5 * 3, dtype=np.uint8).reshape(4, 5, 3)
    colour = decode(message := images.encode_image(rgb, 3 * 10**9 + 7))
    assert (colour.encoding, colour.header.stamp.nanosec) == ("rgb8", 7)
    assert bytes(colour.data) == rgb.tobytes() == images.decode_image(message).tobytes()
