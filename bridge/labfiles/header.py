"""Tells a table's header from its data, given its first rows."""

from collections import Counter
from dataclasses import dataclass

from bridge.labfiles.cells import NO_VALUE, is_number, plain, split_unit

Row = list[str]
MAX_HEADER_ROWS = 200
VICON_SECTIONS = frozenset({
    "events", "devices", "trajectories", "modeloutputs", "joints", "segments",
    "gaitcycleparameters",
})  # fmt: skip


@dataclass(frozen=True)
class Header:
    above: list[Row]  # every row above the data that is not empty: titles, settings, names, units
    names: Row  # one a column, without its unit; '' where a column has no name
    units: Row  # lower case; from 'name (unit)' or from a row under the names; or ''
    first_row: Row  # of the data

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that is there, whatever case or punctuation."""
        have = [plain(name) for name in self.names]
        return next((have.index(plain(name)) for name in names if plain(name) in have), None)

    def setting(self, *keys: str) -> str | None:
        """A value above the table, written 'key, value', 'key: value' or 'key=value'."""
        rows = [row for row in self.above if len(row) < 3 or row != self._named_row]
        for key in map(plain, keys):
            for row in rows:
                for cell, following in zip(row, [*row[1:], ""], strict=True):
                    name, _, value = cell.replace("=", ":").partition(":")
                    if plain(split_unit(name)[0]) == key and (value.strip() or following):
                        return value.strip() or following
        return None

    @property
    def titles(self) -> Row:
        """For each column, the title over its group of columns, such as a device's name; or ''."""
        at = _row_of_names(self.above, len(self.names)) if self.above else 0
        over = _padded(self.above[at - 1] if at else [], len(self.names))
        for column in range(1, len(over)):
            over[column] = over[column] or over[column - 1]
        return over

    @property
    def _named_row(self) -> Row:
        return self.above[_row_of_names(self.above, len(self.names))] if self.above else []


def find_header(rows: list[Row]) -> Header | None:
    """`rows` have stripped cells, and none is empty. None if there are no numbers among them."""
    start = _first_data_row(rows)
    if start is None:
        return None
    above, width = rows[:start], max(map(used_width, rows[start : start + 5]))
    named: Row = []
    below: Row = []
    if above:
        at = _row_of_names(above, width)
        if 2 * used_width(above[at]) > width:
            named, below = above[at], above[-1] if at < start - 1 else []
    if named[:1] in (["#"], ["%"]) and used_width(named) == width + 1:
        named = named[1:]  # a comment mark, which spaces set apart
        above = [*above[:at], named, *above[at + 1 :]]
    if named:
        # The last columns may lack a name, if the header has cells for them. Without those,
        # extra values may as well be at the row's start, and would shift every name.
        cells = min(max(map(len, above[-3:])), len(rows[start]))
        width = max(used_width(named), min(cells, max(width, *map(used_width, above[-3:]))))
    pairs = [split_unit(cell.lstrip("#% ")) for cell in _padded(named, width)]
    units = [
        unit or under.strip("()[]").lower()
        for (_, unit), under in zip(pairs, _padded(below, width), strict=True)
    ]
    return Header(above, [name for name, _ in pairs], units, rows[start])


def used_width(row: Row) -> int:
    return next((len(row) - back for back, cell in enumerate(reversed(row)) if cell), 0)


def _padded(row: Row, width: int) -> Row:
    return (row + [""] * width)[:width]


def _row_of_names(above: list[Row], width: int) -> int:
    """Of the last three rows, the one that tells most columns apart; the lower, if they tie.

    A row that is mostly empty holds titles, each over several columns.
    """

    def telling(at: int) -> tuple[bool, int]:
        cells = [cell for cell in above[at] if cell]
        return 2 * len(cells) > width, min(len(set(cells)), width)

    return max(range(len(above) - 1, max(len(above) - 4, -1), -1), key=telling)


def _first_data_row(rows: list[Row]) -> int | None:
    """Data is where three rows running have numbers, and words only in the usual columns."""
    usual: Counter[frozenset[int]] = Counter()
    for sample in (rows[-2:], rows):  # all of them, if the table is short and has a footer
        for row in sample if not usual.total() else ():
            numbers, words = _kinds(row)
            usual[words] += numbers
    if not usual.total():
        return None
    text_columns = usual.most_common(1)[0][0]
    run, before_footer = 0, None
    for at, row in enumerate(rows):
        numbers, words = _kinds(row)
        strays = len(words - text_columns)
        # One bad cell does not make a row of numbers a header, if it has a header over it.
        headed = at > 0 and 2 * used_width(rows[at - 1]) > used_width(row)
        # But labels down the first column make settings, which may have a value for each column.
        headed &= not all(0 in _kinds(each)[1] - text_columns for each in rows[at : at + 2])
        is_data = (headed and numbers > 2 * strays) if strays else (numbers > 0 or run > 0)
        is_data |= not words and "-" not in row  # no values at all; dashes are units
        if not is_data and run and not numbers and 2 * used_width(row) < used_width(rows[at - 1]):
            before_footer = at - run  # unless data follows
        run = run + 1 if is_data else 0
        if run == 3:
            return at - 2
    return len(rows) - run if run else before_footer


def _kinds(row: Row) -> tuple[int, frozenset[int]]:
    """How many numbers a row has, and in which columns it has words."""
    others = [column for column, cell in enumerate(row) if not is_number(cell)]
    words = frozenset(column for column in others if row[column].lower() not in NO_VALUE)
    return len(row) - len(others), words
