"""The tables that `tripcore evaluate` prints and writes."""

import csv
import io
import math
from operator import attrgetter
from pathlib import Path
from typing import Any

from firmware_sim.landings import LEADS
from firmware_sim.study import LEAD, Scored, figures_of, grouped, on_same_landings
from tripcore.stored import atomic_write
from tripcore_cli.output import print_table

Methods = dict[str, list[Scored]]
COLUMNS = {
    "landings": "n", "predicted_percent": "made\n%", "error_450ms_cm": "450\nms",
    "error_300ms_cm": "300\nms", "error_150ms_cm": "150\nms", "inside_95_percent": "in\n95%",
    "next_but_one_cm": "next\ncm", "landing_time_ms": "time\nms", "toe_clearance_mm": "toe\nmm",
}  # fmt: skip
GROUP_COLUMNS = {
    **dict(list(COLUMNS.items())[:6]),
    "spread_cm": "SD", "people": "people", "over_people_cm": "their\nmean", "interval_cm": "±",
}  # fmt: skip
LEGEND = """\
n: landings, from the third swing. made: those with a prediction. 450, 300, 150: mean horizontal
error in cm, that long before the landing. in 95%: share inside the 95% ellipse. The rest are of the
errors 300 ms before: the next-but-one landing's, the landing time's and the toe clearance's; the
landings' standard deviation; and the mean with each person counted once, with its 95% interval.
Without a profile, `paper` predicts only after 20 swings."""
CSV_HEADER = (
    "walk", "person", "activity", "method", "foot", "time",
    *(f"error_{lead * 1000:.0f}ms" for lead in LEADS),
    "miss_x", "miss_y", "inside_95", "next_but_one_error", "time_error", "clearance_error",
)  # fmt: skip


def tables_of(methods: Methods) -> dict[str, Any]:
    def rows(label: str) -> list[dict[str, Any]]:
        found = [
            {label: group, "method": method, **figures_of(walks)}
            for method, scored in methods.items()
            for group, walks in grouped(scored, attrgetter(label)).items()
        ]
        return sorted(found, key=lambda row: row[label])

    return {
        "walks": [
            {"walk": each.walk, "method": method, **figures_of([each])}
            for of_walk in zip(*methods.values(), strict=True)
            for method, each in zip(methods, of_walk, strict=True)
        ],
        "by_person": rows("person"),
        "by_activity": rows("activity"),
        "all": {method: figures_of(walks) for method, walks in methods.items()},
        "same_landings": {
            name: figures_of(each) for name, each in on_same_landings(methods).items()
        },
    }


def print_tables(tables: dict[str, Any]) -> None:
    _print_rows("Landing errors", "walk", COLUMNS, tables["walks"])
    if len(tables["by_person"]) < len(tables["walks"]):
        _print_rows("By person", "person", GROUP_COLUMNS, tables["by_person"])
    if any(row["activity"] for row in tables["by_activity"]):
        _print_rows("By activity", "activity", GROUP_COLUMNS, tables["by_activity"])
    overall = [
        {"of": words, "method": method, **figures}
        for name, words in (("all", "all"), ("same_landings", "those both made"))
        for method, figures in tables[name].items()
    ]
    _print_rows("All walks", "of", GROUP_COLUMNS, overall)
    print(LEGEND)


def _print_rows(
    title: str, label: str, columns: dict[str, str], rows: list[dict[str, Any]]
) -> None:
    cells = (
        [row[label] or "not stated", row["method"], *(_cell(name, row[name]) for name in columns)]
        for row in rows
    )
    print_table(title, (label, "method", *columns.values()), cells)


def _cell(name: str, value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.{int(name.endswith(('_cm', '_mm')))}f}"


def save_csv(methods: Methods, path: Path) -> None:
    """A row for each landing and method, in metres and seconds. No value is an empty cell."""
    text = io.StringIO()
    table = csv.writer(text, lineterminator="\n")
    table.writerow(CSV_HEADER)
    for method, walks in methods.items():
        for walk in walks:
            labels = [*map(_as_text, (walk.walk, walk.person, walk.activity)), method]
            by_lead = [
                {(row["foot"], row["time"]): row["error"] for row in walk.scores[lead]}
                for lead in LEADS
            ]
            for row in walk.scores[LEAD]:
                errors = [each.get((row["foot"], row["time"]), math.nan) for each in by_lead]
                values = [row["time"], *errors, *row["miss"], row["inside"], row["next_error"]]
                values += [row["time_error"], row["clearance_error"]]
                numbers = ["" if math.isnan(value) else round(value, 5) for value in values]
                table.writerow([*labels, ("left", "right")[row["foot"]], *numbers])
    with atomic_write(path) as file:
        file.write(text.getvalue().encode())


def _as_text(label: str) -> str:
    """A spreadsheet would run a cell that begins as a formula does."""
    return f"'{label}" if label.startswith(("=", "+", "-", "@", "\t", "\r")) else label
