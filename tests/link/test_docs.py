"""docs/messages.md against the definitions. A failure prints the table to paste in."""

from pathlib import Path

import pytest

from bridge.wire import layouts
from bridge.wire.outcomes import CURES
from tripcore import Reason

PAGE = Path(__file__).parents[2] / "docs" / "messages.md"


def table(header, rows):
    lines = [" | ".join(map(str, row)) for row in (header, ["---"] * len(header), *rows)]
    return "".join(f"| {line} |\n" for line in lines)


def slot_table(layout, fields):
    def span(slots):
        return slots.start if slots.stop == slots.start + 1 else f"{slots.start}-{slots.stop - 1}"

    rows = [(span(layout.slots[f.name]), f"`{f.name}`", f.meaning) for f in fields]
    return table(("slot", "field", "meaning"), rows)


def own_fields(layout):
    extends = {layouts.LONG_FEET: layouts.FEET, layouts.LANDINGS: layouts.LONG_FEET}
    return layout.body[len(extends[layout].body) :] if layout in extends else layout.body


KINDS = layouts.LAYOUTS.values()
TABLES = {
    "kinds": table(
        ("kind", "message", "values", "bytes"),
        [(k.kind, k.name, k.size, 8 * k.size) for k in KINDS],
    ),
    "header": slot_table(layouts.FEET, layouts.HEADER),
    **{layout.name: slot_table(layout, own_fields(layout)) for layout in KINDS},
    "reasons": table(
        ("bit", "value", "name", "meaning"),
        [(r.bit_length() - 1, r.value, f"`{r.name}`", *r.in_words()) for r in Reason],
    ),
    "children": ", ".join(f"{c.value} {c.name.lower().replace('_', ' ')}" for c in layouts.Child),
    "faults": table(("`rejection`", "message"), [(n.value, cure) for n, cure in CURES.items()]),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_page_holds_the_table(name):
    assert TABLES[name] in PAGE.read_text(encoding="utf-8"), f"\n{TABLES[name]}"
