"""MVN's Excel export, or any workbook whose first sheet is a table of markers."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook

from bridge.labfiles.archive import check_archive
from bridge.labfiles.cells import listed, plain, to_number
from bridge.labfiles.clock import rate_above
from bridge.labfiles.columns import find_layout, read_columns
from bridge.labfiles.formats.mvn import ROTATION_OF, require_legs, require_moving_feet
from bridge.labfiles.header import MAX_HEADER_ROWS, Header, find_header
from bridge.labfiles.options import Options
from bridge.labfiles.recording import Recording
from tripcore import InputError
from tripcore.walk import Floats

POSITIONS, ORIENTATIONS = "Segment Position", "Segment Orientation - Quat"
INFORMATION = "General Information"
BATCH = 1024  # rows
MAX_EMPTY_CELLS = 2**24  # the library gives every cell of a sheet's rectangle its own memory
_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"')


def read(path: Path, options: Options) -> Recording:
    check_archive(path)
    try:
        _check_extent(path)
        with CalamineWorkbook.from_path(path) as book:
            return _read_book(book, options)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"it is damaged, or no Excel workbook: {error}") from error


def _read_book(book: CalamineWorkbook, options: Options) -> Recording:
    titles = {plain(title): title for title in book.sheet_names}
    if plain(POSITIONS) not in titles:
        if (
            not titles
            or plain(INFORMATION) in titles
            or any(t.startswith("segment") for t in titles)
        ):
            raise InputError(
                f"it has no '{POSITIONS}' sheet: export it again with 'Position' ticked. "
                f"The sheets are: {listed(book.sheet_names)}"
            )
        sheet = _Sheet(book, book.sheet_names[0])
        return read_columns(sheet.header, find_layout(sheet.header), sheet.numbers, options)

    about = [
        row
        for title in book.sheet_names[:1] + [titles[key] for key in titles if "information" in key]
        if not plain(title).startswith("segment")
        for row in islice(_Sheet.rows_of(_load(book, title)), MAX_HEADER_ROWS)
    ]
    facts = Header([[_text(cell) for cell in row if cell != ""][:2] for row in about], [], [], [])
    require_legs(facts.setting("suit configuration", "configuration") or "", [])
    sheet = _Sheet(book, titles[plain(POSITIONS)])
    layout = replace(
        find_layout(sheet.header),
        kind="MVN Excel",
        rate=rate_above(facts),
        units="m",
    )
    recording = replace(read_columns(sheet.header, layout, sheet.numbers, options), z_up=True)
    require_moving_feet(recording.body.points)
    if plain(ORIENTATIONS) not in titles:
        return recording
    del sheet
    rotations = _rotations(_Sheet(book, titles[plain(ORIENTATIONS)]), recording)
    return replace(recording, rotations=rotations)


def _rotations(sheet: "_Sheet", recording: Recording) -> dict[str, Floats]:
    found = {
        ROTATION_OF[name]: [sheet.header.find(f"{label} q{part}") for part in range(4)]
        for name, label in recording.body.sources.items()
        if name in ROTATION_OF
    }
    names = [name for name, columns in found.items() if None not in columns]
    if not names:
        return {}
    values = sheet.numbers([column or 0 for name in names for column in found[name]])
    if len(values) != len(next(iter(recording.body.points.values()))):
        raise InputError(f"'{ORIENTATIONS}' and '{POSITIONS}' have different numbers of rows")
    return dict(zip(names, np.hsplit(values, len(names)), strict=True))


class _Sheet:
    def __init__(self, book: CalamineWorkbook, title: str) -> None:
        self._title, self._sheet = title, _load(book, title)
        rows = islice(self.rows_of(self._sheet), 40)
        header = find_header([[_text(cell) for cell in row] for row in rows])
        if header is None:
            raise InputError(f"its sheet '{title}' has no rows of numbers")
        self.header = header

    @staticmethod
    def rows_of(sheet: Any) -> Iterator[list[Any]]:
        rows = sheet.iter_rows() if sheet.height else ()
        return (row for row in rows if any(cell != "" for cell in row))

    def numbers(self, columns: Sequence[int]) -> Floats:
        rows = islice(self.rows_of(self._sheet), len(self.header.above), None)
        picked, parts = map(itemgetter(*columns), rows), []
        try:
            while batch := list(islice(picked, BATCH)):
                if any(type(cell) is not float for row in batch for cell in row):
                    batch = [[to_number(_text(cell)) for cell in row] for row in batch]
                parts.append(np.array(batch, dtype=float))
        except (ValueError, IndexError) as error:
            raise InputError(f"its sheet '{self._title}' has a bad cell: {error}") from error
        return np.concatenate(parts)


def _load(book: CalamineWorkbook, title: str) -> Any:
    return book.get_sheet_by_name(title, load_merged_cells=False)


def _text(cell: object) -> str:
    return str(cell).strip().removesuffix(".0")


def _check_extent(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        for entry in archive.infolist():
            with archive.open(entry) as part:
                corner = _DIMENSION.search(part.read(4096))
            if corner:
                columns = sum(26**at * (code - 64) for at, code in enumerate(corner[1][::-1]))
                if columns * int(corner[2]) > MAX_EMPTY_CELLS + entry.file_size // 10:
                    raise InputError(
                        f"a nearly empty sheet reaches to cell {(corner[1] + corner[2]).decode()}: "
                        "delete the rows and columns beyond the table"
                    )
