from typing import Any

from numpy.typing import ArrayLike

from tripcore.controller.core import Core
from tripcore.walk import Floats

KINDS: dict[int, str]

def record_of(raw: bytes | bytearray | memoryview) -> tuple[str, dict[str, Any]]: ...
def apply_record(
    core: Core, kind: str, fields: dict[str, Any], depth: ArrayLike | None = None
) -> dict[str, Any] | None: ...
def ground_state_of(core: Core) -> tuple[Floats, dict[str, Any], dict[str, Any]]: ...
def verdict_row(fields: dict[str, Any]) -> bytes: ...
