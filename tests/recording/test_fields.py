"""What is stored, as Foxglove's parser and earlier releases need it."""

import json
import math
import struct
from pathlib import Path

import jsonschema
import pytest
from mcap.reader import make_reader

from bridge.recording.fields import decode_fields, encode_fields, schema_of
from bridge.recording.reader import Recording
from bridge.recording.replay import Comparison
from bridge.recording.topics import topic_with
from tripcore.controller.records import KINDS, record_of

VERSION_1 = Path(__file__).parents[1] / "released/0.1.0/recording.mcap"
BLANKS = dict(record_of(struct.pack("i", kind)) for kind in KINDS)


def foxglove_opens(schema):
    """Its parser takes objects, plain values, and arrays of either."""
    schema = schema["items"] if schema["type"] == "array" else schema
    if schema["type"] == "object":
        return all(map(foxglove_opens, schema["properties"].values()))
    return schema["type"] in ("boolean", "string", "number", "integer")


def test_every_schema_in_a_recording_is_one_that_foxglove_opens(recorded):
    with recorded.path.open("rb") as file:
        schemas = make_reader(file).get_summary().schemas.values()
    opens = {s.name: foxglove_opens(json.loads(s.data)) for s in schemas if "json" in s.encoding}
    assert len(opens) > 5 and all(opens.values()), opens


@pytest.mark.parametrize("topic", [*BLANKS, "nested"])
def test_any_fields_fit_their_schema_and_come_back(topic):
    fields = BLANKS.get(topic, {"a": [[[1.5, 2.0]], [[3.0, 4.0]]], "b": [[{"c": [[5]]}]]})
    schema = json.loads(schema_of(fields))
    assert foxglove_opens(schema)
    jsonschema.validate(json.loads(encode_fields(fields)), schema)
    assert decode_fields(encode_fields(fields)) == fields


def test_nan_comes_back_and_is_no_difference():
    verdict = {**BLANKS["verdict"], "feed_age": math.nan, "belt_velocity": [0.0, math.nan]}
    recorded, comparison = decode_fields(encode_fields(verdict)), Comparison()
    assert math.isnan(recorded["feed_age"]) and math.isnan(recorded["belt_velocity"][1])
    comparison.add(0, recorded, verdict)
    comparison.add(1, recorded, {**verdict, "feed_age": 0.0})
    assert (comparison.different, comparison.first_difference) == (1, 1)


def test_version_1_gives_the_matrices_that_it_stored():
    with VERSION_1.open("rb") as file:
        messages = make_reader(file).iter_messages("/body", log_time_order=False)
        stored = [json.loads(message.data)["ankle"] for _, _, message in messages]
    read = [record.fields["ankle"] for record in Recording(VERSION_1) if record.topic == "body"]
    assert read == stored and len(stored) == 300 and len(stored[0][1]) == 3


def test_each_topic_can_be_told_by_its_fields(recorded):
    examples = [(topic, {"index", *fields}) for topic, fields in BLANKS.items()]
    for path in (recorded.path, VERSION_1):
        examples += {record.topic: set(record.fields) for record in Recording(path)}.items()
    for topic, names in [*examples, ("colour", {"now"})]:
        assert topic_with(names) == topic
