"""What `tripcore identify` does with recordings, and with the live floor."""

import json
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path

from bridge.floor.live import LiveFloor
from bridge.floor.recordings import Recording
from bridge.logs import log, start_logging
from bridge.settings import Settings
from tripcore import InputError
from tripcore.walker.confusion import Confusion
from tripcore.walker.evidence import Match
from tripcore.walker.gallery import Gallery
from tripcore_cli.output import print_json, print_table, with_progress


def name_walkers(
    gallery: Gallery, recordings: Sequence[Recording], method: str, as_json: bool
) -> None:
    found = [
        (each, track, gallery.identify(steps, each.rate_hz, each.sensor, method))
        for each in recordings
        for track, steps in each.tracks.items()
        if len(steps) >= min(3, max(map(len, each.tracks.values())))  # else a stray step or two
    ]
    if as_json:
        print_json([
            {"file": str(r.path), "label": r.person, "track": n, **asdict(m), "left_out": r.faults}
            for r, n, m in found
        ])  # fmt: skip
    else:
        header = ("recording", "track", "steps", "walker", "confidence", "left out")
        rows = [(r.person, n, m.steps, *_in_words(m), r.faults) for r, n, m in found]
        print_table("Who walked", header, rows)


def evaluate(
    gallery: Gallery,
    recordings: Sequence[Recording],
    method: str,
    size: int,
    out: Path | None,
    as_json: bool,
) -> None:
    confusion = Confusion(list(gallery.people))
    for each in with_progress(recordings, "Identifying"):
        steps = each.steps
        for start in range(0, len(steps) - size + 1, size):
            match = gallery.identify(steps[start : start + size], each.rate_hz, each.sensor, method)
            confusion.trials.append((each.person, match))
    if not confusion.trials:
        raise InputError(f"no recording has {size} usable steps: lower --steps")
    shares = confusion.shares()
    title = f"{len(confusion.trials)} trials of {size} step{'s' * (size > 1)}, {method} method"
    if out:
        from tripcore_cli.confusion_picture import draw_confusion

        draw_confusion(confusion, title, out)
    if as_json:
        print_json({**shares, "labels": confusion.labels, "confusion": confusion.matrix()})
    else:
        rows = [
            (k.replace("_", " "), f"{v:.1%}" if v >= 0 else "not tried") for k, v in shares.items()
        ]
        print_table(title, ("measure", "share of the trials"), rows)


def follow(gallery: Gallery, settings: Settings, as_json: bool) -> None:
    start_logging()
    with closing(LiveFloor(settings, gallery)) as floor, suppress(KeyboardInterrupt):
        log.info("listening to the floor on %s", floor.address)
        while True:
            for news in floor.receive():
                step = news.step
                place = {"time": round(step.time, 2), "track": step.track, "cell": step.cell}
                line = "{:7.1f} s  track {}  cell {}  {}  confidence {}".format(
                    *place.values(), *_in_words(news.match)
                )
                print(json.dumps(place | asdict(news.match)) if as_json else line, flush=True)


def _in_words(match: Match) -> tuple[str, str]:
    return match.name or f"stranger (nearest: {match.best})", f"{match.confidence:.2f}"
