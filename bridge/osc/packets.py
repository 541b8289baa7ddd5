"""OSC packets to numbers. Sizes are checked here before python-osc sees a message.

Its bundle parser never returns from a negative size, it reads a message that was cut short
without complaint, and its dispatcher sleeps until a bundle's date and obeys wildcards.
"""

from collections.abc import Iterator

from pythonosc.osc_message import OscMessage

from tripcore.errors import InputError

MAX_NESTING = 4
_BUNDLE = b"#bundle\0"
_NUMBER_BYTES = {ord("i"): 4, ord("f"): 4, ord("h"): 8, ord("d"): 8}


def messages_in(packet: bytes, depth: int = 0) -> Iterator[bytes]:
    """The packet itself or, for a bundle, its messages. A bundle's date is not waited for."""
    if not packet.startswith(_BUNDLE):
        yield packet
        return
    if depth == MAX_NESTING:
        raise InputError(f"OSC bundles are nested over {MAX_NESTING} deep: send plain messages")
    position = len(_BUNDLE) + 8
    while position < len(packet):
        size = int.from_bytes(packet[position : position + 4], "big")
        position += 4
        if size == 0 or size % 4 or position + size > len(packet):
            raise InputError("an OSC bundle's sizes do not fit its length: send plain messages")
        yield from messages_in(packet[position : position + size], depth + 1)
        position += size


def numbers_in(message: bytes, address: str) -> tuple[str, list[float]] | None:
    """The type tags and arguments of a message to `address`; None if it is to another."""
    name = address.encode() + b"\0"
    if not message.startswith(name):
        return None
    start = _padded(len(name))
    tags = message[start:].partition(b"\0")[0]
    if not tags.startswith(b",") or not _NUMBER_BYTES.keys() >= set(tags[1:]):
        raise InputError(f"{address} holds text or other types: send numbers (f, d, i or h)")
    size = start + _padded(len(tags) + 1) + sum(_NUMBER_BYTES[tag] for tag in tags[1:])
    if len(message) != size:
        raise InputError(f"{address} is cut short or too long for its type tags: check the sender")
    return tags[1:].decode(), OscMessage(message).params


def _padded(size: int) -> int:
    return -(-size // 4) * 4
