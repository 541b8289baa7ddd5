"""A command replaces only an earlier output of the same kind, and never a recording."""

from collections.abc import Callable
from pathlib import Path

from tripcore import InputError

IsOurs = Callable[[Path], bool]


def check_output(path: Path, is_ours: IsOurs, what: str) -> None:
    """Call it before the work, so that nobody waits for a refusal."""
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or is_ours(path))):
        raise InputError(f"{path} exists and is not {what}, so it is kept: choose another name")


def starts_with(start: bytes) -> IsOurs:
    def matches(path: Path) -> bool:
        with path.open("rb") as file:
            return file.read(len(start)) == start

    return matches


def loads_with(load: Callable[[Path], object]) -> IsOurs:
    def loads(path: Path) -> bool:
        try:
            load(path)
        except InputError:
            return False
        return True

    return loads
