"""The demo in words: plain lines while it runs without a terminal, and the summary."""

from collections.abc import Mapping
from typing import Any

from bridge.wire.receiver import Reading
from tripcore import Reason
from tripcore_cli.demo.show import Progress
from tripcore_cli.drawing import advice_in_words, change_in_words
from tripcore_cli.output import print_table
from tripcore_cli.timing import print_timing


def reasons_in_words(reading: Reading) -> str:
    verdict = reading.verdict
    if verdict is None:
        return "no fresh verdict"
    words = (Reason(int(verdict.reasons)) & ~Reason.SIMULATED).in_words()
    if verdict.hazard_foot:
        side = "left" if verdict.hazard_foot == 1 else "right"
        words.append(f"{side} foot, {verdict.hazard_probability:.0%}, in {verdict.hazard_in:.2f} s")
    return "; ".join(words)


class PlainLines:
    """A line when the level changes, advice begins or the wearer stands, and every two seconds."""

    def __init__(self) -> None:
        self._state: object = None
        self._due = 0.0

    def __call__(self, progress: Progress) -> None:
        reading = progress.reading
        advice = advice_in_words(reading.stop, reading.advice)
        standing = reading.verdict and int(reading.verdict.reasons) & Reason.STANDING
        state = reading.level, bool(advice), standing
        if state == self._state and progress.elapsed < self._due:
            return
        self._state, self._due = state, progress.elapsed + 2
        parts = [reasons_in_words(reading), advice and f"advice: {advice}"]
        if reading.verdict and not any(parts):
            left, right = reading.verdict.left_landing, reading.verdict.right_landing
            parts = [f"next landings at x = {left[0]:.2f} m (left) and {right[0]:.2f} m (right)"]
        details = "; ".join(filter(None, parts))
        print(f"{progress.elapsed:5.1f} s  {reading.level.name.lower():8}{details}", flush=True)


def _lead_in_words(met: Mapping[str, Any]) -> str:
    if met["warned_standing"] is not None:
        return f"{met['warned_standing']:.0%} of the pause"
    return "-" if met["lead"] is None else f"{met['lead']:.2f} s"


def _shoe_in_words(met: Mapping[str, Any]) -> str:
    gap = f"{100 * met['gap']:.0f} cm"
    if met["contact"]:
        return "contact"
    return f"passed by {gap}" if met["warned_standing"] is None else f"stood {gap} short"


def print_summary(summary: Mapping[str, Any]) -> None:
    header = ("at", "box", "assist", "level", "lead", "step change", "shoe")
    rows = [
        (
            f"{met['time']:.1f} s",
            f"{100 * met['height']:.0f} cm, {met['where']}",
            "on" if met["exoskeleton"] else "off",
            met["level"],
            _lead_in_words(met),
            (met["exoskeleton"] and change_in_words(met["step_change"])) or "-",
            _shoe_in_words(met),
        )
        for met in summary["obstacles"]
    ]
    if rows:
        print_table("Obstacles met (simulated)", header, rows)
    else:
        print("No obstacle was met: the first needs about 7 s of walking.")
    shares = ", ".join(f"{name} {share:.0%}" for name, share in summary["level_shares"].items())
    print(f"warnings {summary['warnings']}, of which false {summary['false_warnings']}; {shares}")
    print_timing(summary["timing"])
