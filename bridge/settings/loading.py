"""Reads the settings file, lays the command's options over it, and explains what is wrong."""

import difflib
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import ValidationError

from bridge.settings.model import Section, Settings
from tripcore.errors import InputError

MAX_BYTES = 65536


Model = TypeVar("Model", bound=Section)


def load_settings(path: Path | None = None, options: Mapping[str, Any] | None = None) -> Settings:
    return load_model(path, Settings, options)


def load_model(
    path: Path | None, model: type[Model], options: Mapping[str, Any] | None = None
) -> Model:
    """`options` maps "section.key" to a value that wins over the file's, unless it is None.

    Paths in the file are relative to its folder; give absolute ones in `options`.
    """
    document = _read(path) if path else {}
    given = {name: value for name, value in (options or {}).items() if value is not None}
    for name, value in given.items():
        section, key = name.split(".")
        if isinstance(document.setdefault(section, {}), dict):
            document[section][key] = value
    try:
        return model.model_validate(document, context={"folder": path.parent if path else ""})
    except ValidationError as error:
        # A misspelt key comes first, since it may be why another is missing.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        known = list(setting_names(model))
        name = _name(problem["loc"], known)
        source = f"{path}: " if path and name not in given else ""
        raise InputError(source + _explain(name, problem, known)) from None


def setting_names(model: type[Section] = Settings) -> Iterator[str]:
    """Every section, and every key as "section.key"."""
    for name, field in model.model_fields.items():
        yield name
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, Section):
                yield from (f"{name}.{key}" for key in setting_names(kind))


def _name(location: Sequence[int | str], known: Sequence[str]) -> str:
    """Tables of an array count from 1. What pydantic names inside a key's value is left out."""
    parts, key = [], ""
    for part in location:
        if key and not any(name.startswith(f"{key}.") for name in known):
            break
        parts.append(part if isinstance(part, str) else str(part + 1))
        if isinstance(part, str):
            key = f"{key}.{part}".lstrip(".")
    return ".".join(parts)


def _read(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is over {MAX_BYTES // 1024} KiB: is it a settings file?")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be a settings file") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None


def _explain(name: str, problem: Mapping[str, Any], known: Sequence[str]) -> str:
    if problem["type"] == "extra_forbidden":
        return f"there is no setting {name!r}; the nearest is {_nearest(name, known)!r}"
    if problem["type"] == "model_type":
        return f"{name} is a section: write [{name}] on a line above its keys"
    if problem["type"] == "value_error":
        return f"{name}: {problem['ctx']['error']}"
    if problem["type"] == "missing":
        return f"{name} is missing" + (" a value" if isinstance(problem["loc"][-1], int) else "")
    return f"{name}: {problem['msg'].replace('Input ', 'it ')}, not {problem['input']!r:.60}"


def _nearest(name: str, known: Sequence[str]) -> str:
    """The key may be misspelt, or in the wrong section, or in none."""

    def likeness(other: str) -> float:
        whole, key = (
            difflib.SequenceMatcher(None, *pair).ratio()
            for pair in ((typed, other), (typed.split(".")[-1], other.split(".")[-1]))
        )
        return max(whole, key) + 0.2 * min(whole, key)

    typed = name.lower()[:100]
    return max(known, key=likeness)
