"""`tripcore predict`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from tripcore_cli.gait_options import ProfileOption
from tripcore_cli.output import JsonFlag, print_json, with_progress
from tripcore_cli.overwriting import check_output, starts_with
from tripcore_cli.walk_options import MappingOption, WalkFile, load_walk

BLOCK = 20_000  # samples between two updates of the progress bar


def command(
    walk: WalkFile,
    out: Annotated[Path, typer.Option(metavar="FILE.csv", help="Where to write the predictions.")],
    predictor: Annotated[
        Literal["default", "paper"], typer.Option(help="`paper` is the published method.")
    ] = "default",
    profile: ProfileOption = None,
    belt_speed: Annotated[
        float | None,
        typer.Option(help="m/s toward -x; 0 overground. By default the planted foot tells."),
    ] = None,
    mapping: MappingOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Write each sample's predicted landings and gait events as CSV."""
    import numpy as np

    from tripcore import Controller, Reason
    from tripcore.series import part_of
    from tripcore.stored import atomic_write
    from tripcore_cli.verdict_columns import csv_parts, prediction_columns

    check_output(out, starts_with(b"t,left_swinging,"), "a file of predictions")
    controller = Controller(belt_speed, predictor=predictor, profile=profile)
    recording = load_walk(walk, mapping)
    predicted, reasons = 0, 0
    with atomic_write(out) as file:
        for first in with_progress(range(0, len(recording.t), BLOCK), "Predicting"):
            part = part_of(recording, slice(first, first + BLOCK))
            verdicts = controller.run(part)
            verdicts["assessment"]["reasons"] &= ~np.uint32(Reason.NO_CAMERA | Reason.UNSEEN_GROUND)
            header, *rows = csv_parts(prediction_columns(part.t, verdicts))
            file.writelines(rows if first else [header, *rows])
            missing = ~verdicts["feet"]["predicted"].any(axis=1)
            predicted += int((~missing).sum())
            reasons |= int(np.bitwise_or.reduce(verdicts["assessment"]["reasons"][missing]))

    causes = Reason(reasons).in_words()
    if as_json:
        print_json(
            {"out": str(out), "samples": len(recording.t), "predicted": predicted, "else": causes}
        )
        return
    print(f"Wrote {out}: {predicted} of {len(recording.t)} samples have predictions.")
    if causes:
        print(f"In the others: {'; '.join(causes)}.")
