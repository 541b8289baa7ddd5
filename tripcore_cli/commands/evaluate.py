"""`tripcore evaluate`."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tripcore import InputError, Walk
from tripcore_cli.gait_options import ProfileOption
from tripcore_cli.output import JsonFlag, print_json, print_table, with_progress
from tripcore_cli.overwriting import check_output, starts_with
from tripcore_cli.walk_options import MappingOption, WalkFiles, load_reading

HEADER = (
    "method", "n", "made\n%", "450\nms", "300\nms", "150\nms", "in\n95%", "next\ncm",
    "time\nms", "toe\nmm",
)  # fmt: skip
UNSTATED = "not stated"
LEGEND = """\
n: landings, from the third swing. made: those with a prediction. 450, 300, 150: mean horizontal
error in cm, that long before the landing. in 95%: share inside the 95% ellipse. The rest are mean
errors 300 ms before: of the next-but-one landing, the landing's time and the toe's clearance.
their mean: at 300 ms, with each person counted once. Without a profile, `paper`
predicts only after 20 swings."""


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
        Path | None, typer.Option(metavar="FILE.png", help="Draw the errors there too.")
    ] = None,
    mapping: MappingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Score the default predictor beside the paper's on recorded walks."""
    from firmware_sim import evaluation
    from firmware_sim.landings import LEADS, true_landings
    from tripcore.gait.profile import Profile
    from tripcore_cli.landing_plots import PLOTTED_LEADS, save_plots

    if folds and profile:
        raise InputError("--folds fits its own priors: leave out --profile")
    if plot is not None:
        if plot.suffix.lower() != ".png":
            raise InputError(f"--plot writes a PNG picture, so its name must end in .png: {plot}")
        check_output(plot, starts_with(b"\x89PNG"), "a PNG picture")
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

    methods: tuple[evaluation.PredictorName, ...] = ("default", "paper")
    leads = LEADS if plot is None else PLOTTED_LEADS
    scores: dict[str, list[evaluation.Scores]] = {method: [] for method in methods}
    rows = []
    for walk in with_progress(recordings, "Scoring"):
        landings = true_landings(walk)
        for method in methods:
            scored = evaluation.evaluate(walk, method, profiles[id(walk)], feed, leads, landings)
            scores[method].append(scored)
            rows.append({"walk": walk.name, "method": method, **evaluation.summary(scored)})
    pooled = {method: evaluation.pooled(each) for method, each in scores.items()}
    overall = {method: evaluation.summary(each) for method, each in pooled.items()}
    if not overall["default"]["landings"]:
        raise InputError("found no landing to score: is this a walk of three swings or more?")
    if plot is not None:
        save_plots(pooled, plot)

    people = [walk.person or walk.name for walk in recordings]
    labels = {"person": people, "activity": [walk.activity or UNSTATED for walk in recordings]}
    by = {
        kind: [
            {kind: group, "method": method, **figures}
            for method in methods
            for group, figures in evaluation.by_group(groups, people, scores[method]).items()
        ]
        for kind, groups in labels.items()
    }
    if as_json:
        grouping |= {"by_person": by["person"], "by_activity": by["activity"]}
        faults = [{"walk": r.walk.name, **fault.as_json()} for r in readings for fault in r.faults]
        print_json({"walks": rows, "all": overall, "faults": faults, **grouping})
        return
    if len(recordings) > 1:
        rows += [{"walk": "all", "method": method, **each} for method, each in overall.items()]
    _print_rows("Landing errors", ("walk", *HEADER), rows)
    if len(set(people)) < len(people):
        _print_rows("By person", ("person", *HEADER), by["person"])
    if any(walk.activity for walk in recordings):
        _print_rows("By activity", ("activity", *HEADER, "people", "their\nmean"), by["activity"])
    print(LEGEND)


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


def _print_rows(title: str, header: tuple[str, ...], rows: list[dict[str, Any]]) -> None:
    cells = ([_cell(*item) for item in row.items()][: len(header)] for row in rows)
    print_table(title, header, cells)


def _cell(name: str, value: object) -> object:
    if not isinstance(value, float):
        return value
    return "-" if math.isnan(value) else f"{value:.{int(name.endswith(('_cm', '_mm')))}f}"
