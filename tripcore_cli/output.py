"""How commands show results and progress."""

import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, TypeVar

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the results as JSON.")]
Item = TypeVar("Item")


def print_json(results: Any) -> None:
    """Arrays become lists, and NaN and infinity become null."""
    loose = json.dumps(results, default=lambda array: array.tolist())
    print(json.dumps(json.loads(loose, parse_constant=lambda _: None), indent=2))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Cells are shown as text, never read as markup."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*header, title=Text(title))
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = 200
    console.print(table)


def with_progress(items: Iterable[Item], what: str, total: int | None = None) -> Iterable[Item]:
    """Show a bar on standard error, if that is a terminal, while `items` are worked through."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    hidden = not console.is_terminal
    return track(items, what, total=total, console=console, transient=True, disable=hidden)
