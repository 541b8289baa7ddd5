"""The one reader of delimited text, as programs, spreadsheets and people write it.

Tabs, semicolons, commas or spaces; decimal points or commas; titles and settings above the
header; a row of units below it; empty rows; empty cells. NumPy parses the numbers, a block of
lines at a time, and only in the columns that are asked for.
"""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from string import digits
from typing import TextIO

import numpy as np

from bridge.labfiles.cells import is_number, plain, to_number
from bridge.labfiles.header import (
    MAX_HEADER_ROWS,
    VICON_SECTIONS,
    Header,
    Row,
    find_header,
    used_width,
)
from tripcore import InputError
from tripcore.stored import PathLike
from tripcore.walk import Floats

MAX_LINE = 2**17  # characters
BLOCK = 2**18  # characters
SEPARATORS = ("\t", ";", ",", "|", None)  # None: runs of spaces
_FILLER = ' \t,;|"`\n'  # a line of these alone is empty


@dataclass(frozen=True)
class Table:
    path: Path
    header: Header
    separator: str | None
    decimal: str | None  # None until a number shows it
    first_line: int  # of the data, from 1
    sectioned: bool  # a Vicon export: the table ends at the next title

    def numbers(self, columns: Sequence[int], *, ragged: bool = False) -> Floats:
        """(rows, columns), NaN where a cell has no value.

        `ragged`: the format drops empty cells from a row's end, or adds nameless markers to it.
        Between spaces any cell may be the one that is missing, so there a short row is refused.
        """
        parts = []
        for first, lines, text in self._blocks():
            values = self._parse_even(lines, text, columns)
            if values is None:
                values = self._parse_each(first, lines, columns, ragged)
            parts.append(values)
        return np.concatenate(parts)

    def _blocks(self) -> Iterator[tuple[int, list[str], str]]:
        """The first line's number, the lines, and their text. A last '' follows a line's end."""
        with _open(self.path) as file:
            first = self.first_line
            next(islice(file, first - 1, first - 1), None)
            while text := file.read(BLOCK) + file.readline(MAX_LINE):
                lines = text.split("\n")
                if self.sectioned and (end := _next_section(lines)) is not None:
                    lines[end:] = [""]
                    yield first, lines, "\n".join(lines)
                    return
                yield first, lines, text
                first += len(lines) - 1

    def _parse_even(self, lines: list[str], text: str, columns: Sequence[int]) -> Floats | None:
        """Rows as wide as the first, with a number or nothing in each cell asked for; or None."""
        cut, width = self.separator, len(self.header.first_row)
        rows = len(lines) - (lines[-1] == "")
        if not used_width(self.header.first_row) <= len(self.header.names) <= width or not rows:
            return None
        if cut is None:
            cells = len(text.split())
        else:
            cells = rows + int(np.count_nonzero(np.frombuffer(text.encode(), np.uint8) == ord(cut)))
        if cells != rows * width or (self.decimal == "," and "." in text):
            return None
        if self.decimal == ",":
            lines = text.replace(",", ".").split("\n")
        load = partial(
            np.loadtxt, delimiter=cut, usecols=columns, ndmin=2, comments=None, quotechar='"'
        )
        with suppress(ValueError):
            return load(lines)
        with suppress(ValueError):
            return load([_with_nans(line, cut) for line in lines if line.strip(_FILLER)] or ["?"])
        return None

    def _parse_each(
        self, first: int, lines: list[str], columns: Sequence[int], ragged: bool
    ) -> Floats:
        """Cell by cell, which can tell where the fault is."""
        values = [
            [self._number(row, column, line) for column in columns]
            for line, row in self._rows(first, lines, ragged)
        ]
        return np.array(values, dtype=float).reshape(len(values), len(columns))

    def _rows(self, first: int, lines: list[str], ragged: bool) -> Iterator[tuple[int, Row]]:
        width = len(self.header.names)
        for line, text in enumerate(lines, first):
            if not text.strip(_FILLER) or text.startswith(("# ", "//")):
                continue
            row = _split(self.path, text, self.separator)
            if len(row) < width and line == first + len(lines) - 1:
                raise InputError(
                    f"{self.path} is truncated: its last line, {line}, has {len(row)} of "
                    f"{width} values"
                )
            if len(row) < width and self.separator is None:
                raise InputError(
                    f"{self.path}, line {line} is short: it has {len(row)} of {width} values, and "
                    "spaces do not show which are missing; save it with tabs, or NaN in the gaps"
                )
            if not ragged and (len(row) < width or "".join(row[width:]).strip()):
                raise InputError(
                    f"{self.path}, line {line}: {max(used_width(row), min(len(row), width))} "
                    f"values under {width} columns, in '{text.strip()[:30]}'"
                )
            yield line, row + [""] * (width - len(row))

    def _number(self, row: Row, column: int, line: int) -> float:
        try:
            return to_number(row[column], self.decimal)
        except ValueError:
            cell, name = row[column].strip()[:30], self.header.names[column] or column + 1
            hint = "; write it with no thousands separator" if is_number(cell) else ""
            raise InputError(
                f"{self.path}, line {line}, column {name}: '{cell}' is not a number{hint}"
            ) from None


def open_table(path: PathLike, *, section: str = "Trajectories") -> Table:
    """Find the layout from the first lines. `section` picks one table of a Vicon export."""
    path = Path(path)
    with _open(path) as file:
        lines = _lines(path, file)
        head = list(islice(lines, MAX_HEADER_ROWS))
        if not head:
            raise InputError(f"{path} is empty")
        sectioned = _next_section([head[0][1]]) == 0
        if sectioned:
            file.seek(0)
            lines = _lines(path, file)
            title = next((each for each in lines if _title(each[1]) == plain(section)), None)
            if title is None:
                raise InputError(f"{path} is a Vicon export with no '{section}' section")
            head = list(islice(lines, MAX_HEADER_ROWS))
            head = [title, *head[: _next_section([text for _, text in head])]]
    separator = max(SEPARATORS, key=lambda each: _fit(path, head[-1][1], head[-2:][0][1], each))
    for count in (12, MAX_HEADER_ROWS + 1):  # most headers are short, and wide rows cost time
        sample = head[:count] + head[count:][-2:]  # the last rows show what data looks like
        rows = [[cell.strip() for cell in _split(path, text, separator)] for _, text in sample]
        header = find_header(rows)
        if header and len(header.above) < 7 and len(header.first_row) > 8:
            break
    if header is None:
        raise InputError(f"{path} has no rows of numbers in its first {len(head)} lines")
    start = len(header.above)
    decimal = _decimal_mark([cell for row in rows[start : start + 10] for cell in row])
    return Table(path, header, separator, decimal, head[start][0], sectioned)


def _open(path: Path) -> TextIO:
    return path.open(encoding="utf-8-sig", errors="replace")


def _lines(path: Path, file: TextIO) -> Iterator[tuple[int, str]]:
    """The lines that are not empty, numbered from 1."""
    for number, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
        if "\0" in text:
            raise InputError(f"{path} is binary or UTF-16: save it as UTF-8 text")
        if len(text) == MAX_LINE:
            raise InputError(f"{path}, line {number}: longer than {MAX_LINE} characters")
        if text.strip(_FILLER):
            yield number, text


def _split(path: Path, text: str, separator: str | None) -> Row:
    if len(text) >= MAX_LINE:
        raise InputError(f"{path} has a line of more than {MAX_LINE} characters")
    if '"' not in text:
        return text.rstrip("\n").split(separator)
    return next(csv.reader([text.strip("\n ")], delimiter=separator or " ", skipinitialspace=True))


def _with_nans(line: str, cut: str | None) -> str:
    if cut is None or not (cut + cut in line or cut in (line[0], line[-1])):
        return line
    empty, full = cut + cut, f"{cut}nan{cut}"
    return f"{cut}{line}{cut}".replace(empty, full).replace(empty, full)[1:-1]


def _fit(path: Path, last: str, previous: str, separator: str | None) -> float:
    """How many digits of two lines a separator leaves in numbers.

    Spaces also stand inside cells, as in '2 354,4' and 'Trial 3', so they must do clearly better.
    """
    cells = [cell.strip() for text in (last, previous) for cell in _split(path, text, separator)]
    in_numbers = "".join(filter(is_number, cells))
    weight = 0.5 if len(cells) <= 2 else 0.8 if separator is None else 1.0
    return weight * sum(map(in_numbers.count, digits))


def _decimal_mark(cells: list[str]) -> str | None:
    points, commas = (
        sum(cell.rstrip(digits)[-1:] == mark and is_number(cell) for cell in cells) for mark in ".,"
    )
    return None if points == commas == 0 else "," if commas > points else "."


def _title(text: str) -> str:
    return plain(text[:40]) if text[:1].isalpha() or text[:1] == '"' else ""


def _next_section(lines: list[str]) -> int | None:
    return next((at for at, text in enumerate(lines) if _title(text) in VICON_SECTIONS), None)
