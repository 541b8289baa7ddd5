"""Gives the records of a version 1 recording the fields that version 2 added."""

from typing import Any


def migrated(topic: str, fields: dict[str, Any]) -> dict[str, Any]:
    if topic == "verdict":
        feet = [foot | {"has_free_length": 0, "free_length": 0.0} for foot in fields["feet"]]
        return fields | {"feet": feet, "plan": 0}
    if topic == "forecast":
        return fields | {"swings": [s | {"triggered": 0, "weight": 1.0} for s in fields["swings"]]}
    return fields
