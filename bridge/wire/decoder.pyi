from typing import Any

from bridge.wire.outcomes import Outcome

class Decoder:
    """The loop's decoder. `mvn_character` names the wearer among several MVN characters."""

    def __init__(self, mvn_character: int | None = None, mvn_segment: str = "pelvis") -> None:
        """`mvn_segment` carries the camera, and is given out in the place of the pelvis."""
    def read(self, datagram: bytes) -> tuple[Outcome, dict[str, dict[str, Any]]]:
        """The outcome, and any "body", "markers", "command" or "forecast" that it gave.

        Each is a dict with the field names of its record in the core's .pxd files.
        """
