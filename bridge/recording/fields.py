"""A record's fields as JSON that Foxglove can open, and back again.

Foxglove refuses a schema with an array of arrays, so each inner array is stored as {"row": [...]}.
Version 1 stored them bare, and reads as it is. JSON has no NaN, which is stored as null.
"""

import math
from typing import Any

import orjson

_ROW = "row"


def encode_fields(fields: dict[str, Any]) -> bytes:
    return orjson.dumps(_stored(fields))


def decode_fields(message: bytes) -> dict[str, Any]:
    return {name: _restored(value) for name, value in orjson.loads(message).items()}


def schema_of(fields: dict[str, Any]) -> bytes:
    return orjson.dumps(_schema(_stored(fields)))


def _stored(value: Any) -> Any:
    if type(value) is dict:
        return {name: _stored(each) for name, each in value.items()}
    if type(value) is list and value and type(value[0]) is list:
        return [{_ROW: _stored(row)} for row in value]
    if type(value) is list and value and type(value[0]) is dict:
        return [_stored(each) for each in value]
    return value


def _restored(value: Any) -> Any:
    if type(value) is dict:
        if len(value) == 1 and _ROW in value:
            return _restored(value[_ROW])
        return {name: _restored(each) for name, each in value.items()}
    if type(value) is list:
        return [each if type(each) is float else _restored(each) for each in value]
    return math.nan if value is None else value


def _schema(value: Any) -> dict[str, Any]:
    if isinstance(value, dict):
        return {"type": "object", "properties": {k: _schema(v) for k, v in value.items()}}
    if isinstance(value, list):
        return {"type": "array", "items": _schema(value[0] if value else 0)}
    return {"type": {bool: "boolean", str: "string"}.get(type(value), "number")}
