"""What a table's cell may hold: a number, no value, or a word."""

import math
import re
from functools import lru_cache

NO_VALUE = frozenset({"", "-", "--", "nan", "-nan", "na", "n/a", "#n/a", "null", "none"})
_NUMBER = re.compile(r"[-+\u2212]?(\d+([.,]\d+|\.)?|[.,]\d+)(e[-+\u2212]?\d+)?", re.IGNORECASE)
# With both marks in it, a number such as 1.234,5 can be read in only one way; and so can 1 234.
_GROUPED = re.compile(r"(-?\d{1,3}([.,\s'])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+)|(?<![.,]\d{3}))")
_UNIT = re.compile(
    r"\s*[(\[](?![xyz][)\]])([^()\[\]]*)[)\]]\s*$|[ _](mm|cm|m|ms|s|us|ns)$", re.IGNORECASE
)
_PUNCTUATION = re.compile(r"[\W_]+")


def is_number(cell: str) -> bool:
    return (_NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell)) is not None


def is_word(cell: str) -> bool:
    return not is_number(cell) and cell.lower() not in NO_VALUE


def to_number(cell: str, decimal: str | None = None) -> float:
    """NaN for no value. With the decimal mark known, the other mark is a ValueError."""
    cell = cell.strip()
    if cell.lower() in NO_VALUE:
        return math.nan
    if grouped := _GROUPED.fullmatch(cell):
        return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}")
    if decimal == "," and "." in cell:
        raise ValueError(cell)
    return float((cell if decimal == "." else cell.replace(",", ".")).replace("\u2212", "-"))


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without case, spaces or punctuation: 'L.Ankle' and 'l_ankle' are 'lankle'."""
    return _PUNCTUATION.sub("", name).casefold()


def split_unit(name: str) -> tuple[str, str]:
    """'Time (ms)' and 'time_ms' give the name and 'ms'; the unit is '' where there is none."""
    found = _UNIT.search(name)
    if found is None or (found.start() == 0 and found[1] is None):
        return name, ""
    return name[: found.start()], (found[1] or found[2] or "").strip().lower()


def listed(names: list[str], most: int = 60) -> str:
    """Names for a message, on one line."""
    shown = [" ".join(name.split())[:40] for name in dict.fromkeys(names) if name]
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more if shown else "none"
