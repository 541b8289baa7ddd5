"""A loop's timing summary, in plain lines that suit a terminal and the journal alike."""

from collections.abc import Mapping
from typing import Any


def timing_lines(timing: Mapping[str, Any]) -> list[str]:
    """Counts go on the first line, and each duration's summary on one of its own."""
    named = {name.replace("_", " "): value for name, value in timing.items()}
    counts = [f"{name} {value}" for name, value in named.items() if isinstance(value, int)]
    return [", ".join(counts)] + [
        f"{name}: " + ", ".join(f"{key} {1e6 * seconds:.0f} us" for key, seconds in value.items())
        for name, value in named.items()
        if isinstance(value, dict)
    ]
