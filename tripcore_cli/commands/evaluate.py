"""`tripcore evaluate`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tripcore import InputError, Walk
from tripcore_cli.gait_options import ProfileOption
from tripcore_cli.output import JsonFlag, print_json, print_table, with_progress
from tripcore_cli.overwriting import check_output, starts_with
from tripcore_cli.walk_options import MappingOption, WalkFiles, load_reading


def command(
    walks: WalkFiles,
    feed: Annotated[
        Literal["all", "pelvis", "ankles"],
        typer.Option(
            help="What the predictors see: all in the file, ankles and pelvis, or ankles."
        ),
    ] = "all",
    profile: ProfileOption = None,
    folds: Annotated[
        int | None,
        typer.Option(
            min=2,
            help="Split the people into so many groups, and score each with a prior fitted to the "
            "others. The person is the one that a file states, or that begins its name, as P04.",
        ),
    ] = None,
    person: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=FILES",
            help="Whose walks these are, such as 'P04=day1/*.c3d'. Repeat as needed.",
        ),
    ] = None,
    person_pattern: Annotated[
        str | None,
        typer.Option(
            metavar="REGEX",
            help="The part of a file's name that is the person, or its first group.",
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the errors: .png, .pdf or .svg.")
    ] = None,
    table: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Write a row for each landing.")
    ] = None,
    mapping: MappingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Score the default predictor beside the paper's on recorded walks."""
    from firmware_sim import evaluation
    from firmware_sim.landings import LEADS, true_landings
    from firmware_sim.study import LEAD, Scored
    from tripcore.gait.profile import Profile
    from tripcore_cli.landing_plots import PLOTTED_LEADS, check_plot, save_plots
    from tripcore_cli.landing_tables import print_tables, save_csv, tables_of

    if folds and profile:
        raise InputError("--folds fits its own priors: leave out --profile")
    if plot is not None:
        check_plot(plot)
    if table is not None:
        check_output(table, starts_with(b"walk,person,activity,method,"), "a table of landings")
    start = None if profile is None else Profile.load(profile)
    readings = [load_reading(path, mapping) for path in with_progress(walks, "Reading walks")]
    recordings = [reading.walk for reading in readings]
    grouping: dict[str, Any] = {}
    if folds or person or person_pattern:
        recordings, source = _with_people(walks, recordings, person or [], person_pattern)
    if folds:
        _refuse_copies(walks, recordings)
        grouping = {"people": _people(walks, recordings, folds), "people_from": source}
        if not as_json:
            _print_people(grouping["people"], source)
    profiles = dict.fromkeys(map(id, recordings), start)
    if folds:
        fitted = evaluation.priors_without(recordings, folds)
        for group, prior in with_progress(fitted, "Fitting priors", folds):
            profiles |= dict.fromkeys(map(id, group), prior)

    names: tuple[evaluation.PredictorName, ...] = ("default", "paper")
    leads = LEADS if plot is None else PLOTTED_LEADS
    methods: dict[str, list[Scored]] = {name: [] for name in names}
    left_out = []
    for path, walk in with_progress(list(zip(walks, recordings, strict=True)), "Scoring"):
        landings = true_landings(walk)
        both = [
            evaluation.evaluate(walk, n, profiles[id(walk)], feed, leads, landings) for n in names
        ]
        if not len(both[0][LEAD]):
            reason = f"it has {len(landings)} whole swing(s), and none late enough to be scored"
            left_out.append({"file": str(path), "reason": reason})
            continue
        for scored, scores in zip(methods.values(), both, strict=True):
            scored.append(Scored(walk.name, walk.person or walk.name, walk.activity, scores))
    if not methods["default"]:
        raise InputError("found no landing to score: is this a walk of three swings or more?")
    if plot is not None:
        save_plots(methods, plot)
    if table is not None:
        save_csv(methods, table)

    if as_json:
        faults = [{"walk": r.walk.name, **fault.as_json()} for r in readings for fault in r.faults]
        print_json(tables_of(methods) | {"left_out": left_out, "faults": faults, **grouping})
        return
    print_tables(tables_of(methods))
    for each in left_out:
        print(f"Left out {each['file']}: {each['reason']}.")


def _with_people(
    paths: list[Path], walks: list[Walk], entries: list[str], pattern: str | None
) -> tuple[list[Walk], str]:
    """The walks, each with its person, and what told who that is."""
    from firmware_sim.people import people_as_found, people_as_given

    if entries or pattern:
        people, source = people_as_given(paths, entries, pattern), "as given"
    else:
        people, source = people_as_found(paths, walks)
    return [replace(walk, person=who) for walk, who in zip(walks, people, strict=True)], source


def _refuse_copies(paths: list[Path], walks: list[Walk]) -> None:
    from firmware_sim.copies import find_copy

    if copy := find_copy(walks):
        one, other = (f"{paths[index]} ({walks[index].person})" for index in copy)
        raise InputError(
            f"{one} and {other} hold the same walk, so neither would be held out: leave one out, "
            "or give both to one person with --person"
        )


def _people(paths: list[Path], walks: list[Walk], folds: int) -> list[dict[str, Any]]:
    from firmware_sim.evaluation import deal_people

    files: dict[str, list[str]] = {}
    for path, walk in zip(paths, walks, strict=True):
        files.setdefault(walk.person, []).append(str(path))
    return [
        {"fold": fold, "person": person, "files": files[person]}
        for fold, people in enumerate(deal_people(walks, folds), 1)
        for person in people
    ]


def _print_people(people: list[dict[str, Any]], source: str) -> None:
    rows = [(each["fold"], each["person"], "\n".join(each["files"])) for each in people]
    print_table(f"People, {source}", ("fold", "person", "files"), rows)
