"""One line of the doctor's report."""

from typing import Literal, NamedTuple


class Finding(NamedTuple):
    check: str
    result: Literal["ok", "warn", "fail"]  # any "fail" makes the machine unfit
    found: str
    cure: str = ""


def failure(check: str, message: object) -> Finding:
    """From a message of the form "cause: cure", as the loop and InputError give them."""
    found, _, cure = str(message).rpartition(": ")
    return Finding(check, "fail", found or cure, cure if found else "")
