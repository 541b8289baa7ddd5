"""Who made each walk. A score is held out only if one person's walks are all kept together."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from tripcore import InputError, Walk

SET_AND_PERSON = r"^[^_]+_[^_]+"  # of names that are SET_PERSON_TRIAL
_NUMBERED = re.compile(r"(?:p|sub|subj|subject|participant|patient)[-_ ]?0*(\d+)(?![^\W_])", re.I)
# Capture programs fill the subject's field with the name of the suit or of the marker set.
_EQUIPMENT = re.compile(r"mvn|system|skeleton|rigid|body|model|marker|plug.?in|^ior", re.I)
_CURE = "say who is who with --person NAME=FILES or --person-pattern REGEX"


def person_by_pattern(name: str, pattern: str) -> str:
    """What the pattern's first group, or else all of it, finds in a walk's name; or nothing."""
    try:
        found = re.search(pattern, name)
    except re.error as error:
        raise InputError(f"'{pattern}' is no regular expression: {error}") from error
    return (found[min(1, found.re.groups)] or "") if found else ""


def with_people(walks: Sequence[Walk], pattern: str) -> list[Walk]:
    people = people_as_given([Path(f"{walk.name}.npz") for walk in walks], [], pattern)
    return [replace(walk, person=person) for walk, person in zip(walks, people, strict=True)]


def people_as_given(
    paths: Sequence[Path], entries: Sequence[str], pattern: str | None
) -> list[str]:
    """`entries` are NAME=FILES, with wildcards. The pattern names the files that they leave."""
    given: dict[Path, str] = {}
    for entry in entries:
        person, _, files = (part.strip() for part in entry.partition("="))
        if not person or not Path(files).name:
            raise InputError(f"--person takes NAME=FILES, such as 'P04=day1/*.c3d', not '{entry}'")
        matching = [path for path in paths if path.match(files) or path.absolute().match(files)]
        if not matching:
            raise InputError(f"--person {entry} matches none of the walks")
        for path in matching:
            if given.setdefault(path, person) != person:
                raise InputError(f"--person gives {path} to both {given[path]} and {person}")
    people = [given.get(path) or person_by_pattern(path.stem, pattern or "") for path in paths]
    if not all(people):
        raise InputError(f"no --person or --person-pattern covers {paths[people.index('')]}")
    return _one_spelling(people)


def people_as_found(paths: Sequence[Path], walks: Sequence[Walk]) -> tuple[list[str], str]:
    """Each walk's person, and what told them.

    One source must name them all, since one person may go by a different name in each.
    """
    stated = _one_spelling(["" if _EQUIPMENT.search(w.person) else w.person for w in walks])
    numbers = [_NUMBERED.match(path.stem) for path in paths]
    named = [f"P{number[1]:0>2}" if number else "" for number in numbers]
    known = [row for row in zip(paths, stated, named, strict=True) if all(row)]
    for (path, says, name), (other, other_says, other_name) in combinations(known, 2):
        if (says == other_says) != (name == other_name):
            raise InputError(
                f"{path} says that it is of '{says}' and {other} of '{other_says}', which their "
                f"names contradict: {_CURE}"
            )
    for people, source in ((stated, "as the files state"), (named, "by the files' names")):
        if all(people):
            return people, source
    raise InputError(
        f"it is unclear who walked: {paths[stated.index('')]} states no person, and the name of "
        f"{paths[named.index('')]} does not begin with one, such as P04 or sub-04; {_CURE}. "
        f"For names that are SET_PERSON_TRIAL, the pattern is '{SET_AND_PERSON}'"
    )


def _one_spelling(people: Sequence[str]) -> list[str]:
    """Case, punctuation and leading zeros make no new person: each keeps their first spelling."""
    first: dict[str, str] = {}
    keys = (re.sub(r"(?<!\d)0+(?=\d)|[\W_]", "", person.casefold()) or person for person in people)
    return [first.setdefault(key, person) for key, person in zip(keys, people, strict=True)]
