"""Gives the records of an older recording the fields that later versions added."""

import struct
from functools import cache
from typing import Any

from tripcore.controller.records import KINDS, record_of


def migrated(version: int, topic: str, fields: dict[str, Any]) -> dict[str, Any]:
    if version < 2 and topic == "verdict":
        feet = [foot | {"has_free_length": 0, "free_length": 0.0} for foot in fields["feet"]]
        fields = fields | {"feet": feet, "plan": 0}
    if version < 2 and topic == "forecast":
        swings = [swing | {"triggered": 0, "weight": 1.0} for swing in fields["swings"]]
        fields = fields | {"swings": swings}
    if version < 3 and topic == "forecast":
        fields = fields | {"others": blank_records()[topic]["others"]}
    if version < 3 and topic == "verdict":
        fields = fields | {"ground": blank_records()[topic]["ground"]}
    return fields


@cache
def blank_records() -> dict[str, dict[str, Any]]:
    return dict(record_of(struct.pack("i", kind)) for kind in KINDS)
