"""CSV, TSV and TRC."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from bridge.labfiles.columns import find_layout, read_columns
from bridge.labfiles.options import Options
from bridge.labfiles.recording import Recording
from bridge.labfiles.table import open_table


def read(path: Path, options: Options) -> Recording:
    table = open_table(path)
    layout = find_layout(table.header)
    # A name that stands over three columns makes the table wider than its row of names.
    width = 1 + max((max(columns) for columns in layout.markers.values()), default=0)
    if layout.stacked and table.separator != ",":  # with commas, more cells may be decimals
        width = max(width, len(table.header.first_row) - (table.header.first_row[-1] == ""))
    more = [""] * (width - len(table.header.names))
    header = replace(table.header, names=table.header.names + more, units=table.header.units + more)
    ragged = layout.kind == "TRC" or table.sectioned
    numbers = partial(replace(table, header=header).numbers, ragged=ragged)
    return read_columns(header, layout, numbers, options)
