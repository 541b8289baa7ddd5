"""`tripcore report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tripcore import InputError
from tripcore.stored import atomic_write
from tripcore_cli.output import JsonFlag, print_json
from tripcore_cli.overwriting import check_output, starts_with

if TYPE_CHECKING:
    from tripcore_cli.report.timeline import Timeline
    from tripcore_cli.verdict_columns import Columns


def _columns(timeline: "Timeline") -> "Columns":
    from tripcore_cli.drawing import SIDES
    from tripcore_cli.verdict_columns import prediction_columns, warning_columns

    return {
        "unix_time": timeline.now + timeline.recording.header.epoch,
        **prediction_columns(timeline.verdicts["sample_time"], timeline.verdicts),
        **warning_columns(timeline.verdicts),
        **{
            f"{side}_ankle_{axis}": timeline.ankles[:, foot, i]
            for foot, side in enumerate(SIDES)
            for i, axis in enumerate("xyz")
        },
        "walker": timeline.verdicts["walker"],
        "latency": timeline.latency,
    }


def _is_our_mat(path: Path) -> bool:
    """Its first variable is ours, and not compressed, as it is once MATLAB has saved the file."""
    with path.open("rb") as file:
        return file.read(6) == b"MATLAB" and b"unix_time" in file.read(200)


def command(
    file: Annotated[Path, typer.Argument(help="A recording. Its later parts are read too.")],
    out: Annotated[Path | None, typer.Option(help="The page. By default FILE as .html.")] = None,
    csv: Annotated[Path | None, typer.Option(help="Also write a row for each verdict.")] = None,
    mat: Annotated[Path | None, typer.Option(help="The same columns, for MATLAB.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write one self-contained page about a recording: why it warned, and how well it predicted."""
    from bridge.recording.reader import Recording
    from tripcore_cli.report.figures import summarise
    from tripcore_cli.report.page import START, page_html
    from tripcore_cli.report.timeline import read_timeline
    from tripcore_cli.verdict_columns import csv_parts

    recording = Recording(file)
    out = out or file.with_suffix(".html")
    outputs = [path for path in (out, csv, mat) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("give --out, --csv and --mat a file each")
    check_output(out, starts_with(START.encode()), "a report")
    if csv:
        check_output(csv, starts_with(b"unix_time,t,"), "a report's CSV")
    if mat:
        check_output(mat, _is_our_mat, "a report's .mat file")

    timeline = read_timeline(recording)
    summary = summarise(timeline)
    with atomic_write(out) as page:
        page.write(page_html(timeline, summary).encode(errors="replace"))
    if csv:
        with atomic_write(csv) as table:
            table.writelines(csv_parts(_columns(timeline)))
    if mat:
        from scipy.io import savemat

        columns = {name: column.astype(float) for name, column in _columns(timeline).items()}
        with atomic_write(mat) as variables:
            savemat(variables, columns, oned_as="column")  # type: ignore[arg-type]

    if as_json:
        print_json(summary)
        return
    written = ", ".join(map(str, outputs))
    print(f"Wrote {written}: {summary['seconds']:.1f} s, {len(summary['warnings'])} warning(s).")
    for problem in recording.problems:
        print(f"Note: {problem}.")
