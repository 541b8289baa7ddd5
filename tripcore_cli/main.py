"""The `tripcore` command. Only the subcommand that was named is imported, to start quickly."""

import importlib
import pkgutil
import sys
from typing import Annotated

import typer

import tripcore
from tripcore_cli import commands


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tripcore {tripcore.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Trip warnings for exoskeletons. Research software, not a certified medical device."""


def build_app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_options)
    modules = {m.name.replace("_", "-"): m.name for m in pkgutil.iter_modules(commands.__path__)}
    for name in [word for word in arguments[:1] if word in modules] or modules:
        app.command(name)(importlib.import_module(f"{commands.__name__}.{modules[name]}").command)
    return app


def main() -> None:
    try:
        build_app(sys.argv[1:])(prog_name="tripcore")
    except tripcore.InputError as error:
        sys.exit(f"tripcore: {error}")
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        sys.exit(f"tripcore: {cause}")
