"""`tripcore evaluate`."""

import math
from pathlib import Path
from typing import Annotated, Literal

import typer

from tripcore import InputError
from tripcore_cli.gait_options import ProfileOption
from tripcore_cli.output import JsonFlag, print_json, print_table, with_progress
from tripcore_cli.overwriting import check_output, starts_with
from tripcore_cli.walk_options import MappingOption, WalkFiles, load_reading

HEADER = (
    "walk", "method", "n", "made\n%", "450\nms", "300\nms", "150\nms", "in\n95%", "next\ncm",
    "time\nms", "toe\nmm",
)  # fmt: skip
LEGEND = """\
n: landings, from the third swing. made: those with a prediction. 450, 300, 150: mean horizontal
error in cm, that long before the landing. in 95%: share inside the 95% ellipse. The rest are mean
errors 300 ms before: of the next-but-one landing, the landing's time and the toe's clearance.
Without a profile, `paper` predicts only after 20 swings."""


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
            "others. A file's name up to its second underscore names the person.",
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
    profiles = dict.fromkeys(map(id, recordings), start)
    if folds:
        groups = evaluation.priors_without(recordings, folds)
        for group, prior in with_progress(groups, "Fitting priors", folds):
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

    if as_json:
        faults = [{"walk": r.walk.name, **fault.as_json()} for r in readings for fault in r.faults]
        print_json({"walks": rows, "all": overall, "faults": faults})
        return
    if len(recordings) > 1:
        rows += [{"walk": "all", "method": method, **each} for method, each in overall.items()]
    print_table("Landing errors", HEADER, ([_cell(*item) for item in row.items()] for row in rows))
    print(LEGEND)


def _cell(name: str, value: object) -> object:
    if not isinstance(value, float):
        return value
    return "-" if math.isnan(value) else f"{value:.{int(name.endswith(('_cm', '_mm')))}f}"
