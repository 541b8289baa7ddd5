"""A loop's timing summary, in plain lines that suit a terminal and the journal alike."""

from collections.abc import Mapping
from typing import Any

from tripcore_cli.output import print_json


def print_timing(timing: Mapping[str, Any], as_json: bool = False) -> None:
    """Counts go on the first line, and each duration's summary on one of its own."""
    if as_json:
        print_json(timing)
        return
    named = {name.replace("_", " "): value for name, value in timing.items()}
    print(", ".join(f"{name} {value}" for name, value in named.items() if isinstance(value, int)))
    for name, value in named.items():
        if isinstance(value, dict):
            print(f"{name}:", ", ".join(f"{key} {1e6 * s:.0f} us" for key, s in value.items()))
