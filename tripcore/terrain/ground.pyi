from collections.abc import Mapping
from typing import Any

def blanked(ground: Mapping[str, Any]) -> dict[str, Any]: ...
