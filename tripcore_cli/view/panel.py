"""The level, its reasons and the health of each input, as HTML."""

from html import escape
from typing import Any

from bridge.wire.layouts import Child
from tripcore import Level, Reason
from tripcore.terrain.ahead import GroundAhead
from tripcore_cli.drawing import LEVEL_LOOKS, advice_of, hazard_in_words

# The browser itself swaps in `unknown` unless the panel is replaced in time, so a frozen view
# process or a lost connection cannot leave the last level standing.
_STYLE = """<style>
@keyframes tripcore-expire { to { visibility: visible } }
.tripcore { position: relative; margin: 0 .6em .6em; font-size: 15px }
.tripcore .expired { position: absolute; inset: 0; background: #fff; visibility: hidden;
    animation: tripcore-expire 0s 0.7s forwards }
.tripcore .level { font-size: 46px; font-weight: 800; text-align: center; padding: .35em 0;
    border-radius: 8px }
.tripcore .words { min-height: 7.5em; padding: .5em .2em }
.tripcore td { padding: 0 .8em 0 .2em }
</style>"""


def _banner(level: Level, lines: list[str]) -> str:
    sign, background, text = LEVEL_LOOKS[level]
    return (
        f'<div class="level" style="background:{background};color:{text}">{sign} {level.name}</div>'
        f'<div class="words">{"<br>".join(lines)}</div>'
    )


_NO_DATA = _banner(Level.UNKNOWN, ["No data is reaching this page."])


def _health_rows(verdict: dict[str, Any], health: dict[str, Any] | None) -> list[tuple[str, str]]:
    def age(seconds: float, arrived: bool) -> str:
        return f"{seconds * 1000:.0f} ms old" if arrived else "NONE YET"

    belt_x, belt_y = verdict["belt_velocity"]
    rows = [
        ("Ground", GroundAhead.of(verdict["ground"]).in_words()),
        ("Feet", age(verdict["feed_age"], verdict["has_sample"])),
        ("Depth", age(verdict["depth_age"], verdict["depth_age"] >= 0)),
        ("Belt", f"{(belt_x**2 + belt_y**2) ** 0.5:.2f} m/s"),
        ("Walker", f"profile {verdict['walker']}" if verdict["walker"] else "no profile"),
    ]
    if health:
        rows.append(("Loop", f"{health['missed_slots']:.0f} slots missed"))
        rows.append(("Link", f"{health['rejected']:.0f} datagrams rejected"))
        for child in Child(int(health["children"])):
            state = "DOWN" if child & int(health["children_down"]) else "running"
            if child is Child.RECORDER:
                state += f", {health['records_dropped']:.0f} records dropped"
            rows.append((str(child.name).replace("_", " ").capitalize(), state))
    return rows


def panel_html(
    verdict: dict[str, Any] | None,
    health: dict[str, Any] | None,
    forecast: dict[str, Any] | None = None,
) -> str:
    if verdict is None:
        return f'{_STYLE}<div class="tripcore">{_NO_DATA}</div>'
    assessment = verdict["assessment"]
    headlines = filter(None, (hazard_in_words(assessment, forecast), advice_of(assessment)))
    lines = [f"<b>{escape(line)}</b>" for line in headlines]
    lines += [escape(words.capitalize()) for words in Reason(assessment["reasons"]).in_words()]
    rows = "".join(f"<tr><td>{a}</td><td>{b}</td></tr>" for a, b in _health_rows(verdict, health))
    return (
        f'{_STYLE}<div class="tripcore" data-time="{verdict["now"]:.4f}">'
        f"{_banner(Level(assessment['level']), lines)}<table>{rows}</table>"
        f'<div class="expired">{_NO_DATA}</div></div>'
    )
