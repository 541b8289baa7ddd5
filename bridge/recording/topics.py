"""Which topic a record is of, when the chunk that declared its channel is lost."""

from collections.abc import Set
from functools import cache

from bridge.recording.migration import blank_records


def topic_with(names: Set[str]) -> str:
    """The smallest that has the most of these fields: an older release wrote fewer of them."""
    known = _fields_by_topic()
    return max(known, key=lambda topic: (len(known[topic] & names), -len(known[topic])))


@cache
def _fields_by_topic() -> dict[str, set[str]]:
    events = {topic: {"index", *fields} for topic, fields in blank_records().items()}
    return events | {"health": {"now", "latency"}, "colour": {"now"}}
