"""`tripcore replay`."""

from contextlib import ExitStack, closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bridge.settings import Settings, load_settings
from tripcore_cli.output import JsonFlag, print_json, print_table, with_progress

if TYPE_CHECKING:
    from bridge.recording.replay import Comparison

SPANS_SHOWN = 30


def _changes(settings: Settings) -> dict[str, Any]:
    """The controller's arguments that the settings file names, and no others."""
    named = set()
    for section, keys in settings.model_dump(exclude_unset=True).items():
        named |= {section, *keys, *(f"{section}_{key}" for key in keys)}
    return {name: value for name, value in settings.controller_arguments().items() if name in named}


def _print_comparison(comparison: "Comparison") -> None:
    if not comparison.different:
        print(f"All {comparison.verdicts} verdicts are identical to those recorded, bit for bit.")
        return
    print(
        f"{comparison.different} of {comparison.verdicts} verdicts differ from the recorded ones, "
        f"the first at {comparison.first_difference:.2f} s; {comparison.other_level} in level."
    )
    if spans := comparison.spans:
        rows = [(f"{s.start:.2f}", f"{s.end:.2f}", s.recorded, s.replayed) for s in spans]
        print_table(
            "Other levels", ("from, s", "to, s", "recorded", "replayed"), rows[:SPANS_SHOWN]
        )
        if len(spans) > SPANS_SHOWN:
            print(f"These are the first {SPANS_SHOWN}; --json lists more.")


def command(
    file: Annotated[Path, typer.Argument(help="A recording. Its later parts are read too.")],
    config: Annotated[
        Path | None, typer.Option(help="Settings to use in place of the recorded ones.")
    ] = None,
    view: Annotated[bool, typer.Option("--view", help="Show it, at its own pace.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Run a recording through the controller again, and compare the verdicts."""
    from bridge.recording.reader import Recording
    from bridge.recording.replay import Comparison, replay

    settings = load_settings(config)
    recording = Recording(file)
    controller = recording.header.make_controller(**_changes(settings))
    comparison = Comparison()
    with ExitStack() as stack:
        playback = None
        if view:
            from tripcore_cli.view.page import Page
            from tripcore_cli.view.playback import Playback

            page = stack.enter_context(closing(Page(settings.view.listen)))
            typer.echo(f"The replay starts when a browser opens {page.url}", err=True)
            page.wait_for_browser()
            playback = Playback(page, controller)
        for record, verdict in with_progress(replay(recording, controller), "Replaying"):
            if verdict:
                comparison.add(recording.seconds, record.fields, verdict)
            if playback:
                playback.add(record, verdict)

    recorded, used = recording.header.prior, controller.prior_name
    if as_json:
        facts: dict[str, Any] = {"seconds": recording.seconds, "dropped": recording.dropped}
        facts |= {"recorded_prior": recorded or None, "prior": used or None}
        print_json(facts | asdict(comparison) | {"problems": recording.problems})
        return
    print(f"Replayed {recording.seconds:.1f} s from {len(recording.parts)} file(s).")
    _print_comparison(comparison)
    if used and used != recorded:
        made_by = f"the gait prior {recorded}" if recorded else "another predictor or prior"
        print(f"Note: it was recorded with {made_by}, and this replay used the prior {used}.")
    for problem in recording.problems:
        print(f"Note: {problem}.")
