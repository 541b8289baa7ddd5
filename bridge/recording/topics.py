"""Which topic a record is of, when the chunk that declared its channel is lost."""

import struct
from collections.abc import Set
from functools import cache

from tripcore.controller.records import KINDS, record_of


def topic_with(names: Set[str]) -> str:
    """The smallest that has the most of these fields: an older release wrote fewer of them."""
    known = _fields_by_topic()
    return max(known, key=lambda topic: (len(known[topic] & names), -len(known[topic])))


@cache
def _fields_by_topic() -> dict[str, set[str]]:
    blanks = (record_of(struct.pack("i", kind)) for kind in KINDS)
    events = {topic: {"index", *fields} for topic, fields in blanks}
    return events | {"health": {"now", "latency"}, "colour": {"now"}}
