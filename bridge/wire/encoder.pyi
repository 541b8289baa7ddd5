from typing import Any

class Encoder:
    """The loop's encoder. From Python, the core's records are dicts with the .pxd files' names."""

    def __init__(self, big_endian: bool = False) -> None: ...
    def verdict_datagram(
        self, verdict: dict[str, Any], health: dict[str, float] | None = None
    ) -> bytes: ...
    def split_datagrams(self, feet: bytes, forecast: dict[str, Any]) -> list[bytes]: ...
