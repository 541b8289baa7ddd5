"""`tripcore train`."""

from pathlib import Path
from typing import Annotated

import typer

from tripcore import InputError
from tripcore.gait.profile import Profile
from tripcore_cli.gait_options import ProfileOption
from tripcore_cli.output import JsonFlag, print_json, with_progress
from tripcore_cli.overwriting import check_output, loads_with
from tripcore_cli.walk_options import MappingOption, WalkFiles, load_walk


def _check_out(out: Path, start: Path | None, replace: bool) -> None:
    """Nothing in a profile says whose it is, so only the one that is being continued may go."""
    check_output(out, loads_with(Profile.load), "a gait profile")
    if out.exists() and out.stat().st_size and not (replace or (start and start.samefile(out))):
        raise InputError(
            f"{out} already holds a gait profile: choose another name, or add --replace"
        )


def command(
    walks: WalkFiles,
    out: Annotated[Path, typer.Option(metavar="FILE.npz", help="Where to write the profile.")],
    population: Annotated[
        bool,
        typer.Option(
            "--population", help="The walks are many people's: fit a prior for strangers instead."
        ),
    ] = False,
    profile: ProfileOption = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace the profile that is at --out.")
    ] = False,
    mapping: MappingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a gait profile from one person's walks, for both predictors."""
    from tripcore.gait.adaptive import AdaptivePredictor
    from tripcore.gait.training import fit_prior, fit_profile

    if population and profile is not None:
        raise InputError("a population prior is fitted afresh: leave out --profile")
    start = None if profile is None else Profile.load(profile)
    _check_out(out, profile, replace)
    walks = list({path.resolve(): path for path in walks}.values())
    recordings = (load_walk(path, mapping) for path in with_progress(walks, "Reading walks"))
    if population:
        fitted = fit_prior(list(recordings), progress=with_progress)
    else:
        fitted = fit_profile(recordings, start)
    _check_out(out, profile, replace)  # again, since fitting can take minutes
    fitted.save(out)

    results: dict[str, object] = {"out": str(out), "walks": len(walks)}
    words = "a population prior"
    if not population:
        _, stride = AdaptivePredictor([fitted]).usual_step()
        swings, samples = len(fitted.swings), len(fitted.samples)
        results |= {"stride_m": round(stride, 3), "paper_swings": swings, "samples": samples}
        words = (
            f"the last {samples} samples of walking, with a stride of {stride:.2f} m, and "
            f"{swings} swings for `paper`"
        )
    if as_json:
        print_json(results)
    else:
        print(f"Wrote {out}: {words}. Use it with --profile.")
