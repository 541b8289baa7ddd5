"""The recorder and the view as children of a real `tripcore run`, with a real browser."""

import json
import shutil
import signal
from contextlib import ExitStack
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from bridge.recording.reader import Recording
from bridge.wire.layouts import Child
from tests.loop.running import Feed, Running
from tests.recording.test_replay import compared

PATIENCE = 60_000  # ms; drawing in software on a busy machine is slow


def child_of(run, name):
    (child,) = (p for p in psutil.Process(run.process.pid).children() if name in p.cmdline())
    return child


def test_a_killed_recorder_comes_back_and_a_killed_run_leaves_a_readable_file(tmp_path):
    path = tmp_path / "walk.mcap"
    with ExitStack() as closer:
        run = Running(closer, "run", "--camera", "none", "--record", path)
        Feed(closer, run.address)
        run.verdict(lambda verdict: verdict.time > 1.5 and not verdict.children_down)
        child_of(run, "recorder").kill()
        run.verdict(lambda verdict: int(verdict.children_down) & Child.RECORDER)
        back = run.verdict(lambda verdict: not verdict.children_down)
        last = run.verdict(lambda verdict: verdict.time > back.time + 1.5)
        run.process.kill()
    recording, comparison = compared(path)
    assert (len(recording.parts), recording.dropped, comparison.different) == (2, 0, 0)
    times = [record.fields["time"] for record in Recording(path) if record.topic == "body"]
    assert times[-1] > last.time - 1


@pytest.mark.parametrize("fault", [False, True])
def test_the_closing_summary_counts_what_was_not_recorded(tmp_path, fault):
    (folder := tmp_path / "disk").mkdir()
    with ExitStack() as closer:
        run = Running(closer, "run", "--camera", "none", "--record", folder / "a.mcap", "--json")
        Feed(closer, run.address)
        run.verdict(lambda verdict: verdict.time > 0.5 and not verdict.children_down)
        if fault:
            folder = folder.rename(tmp_path / "unplugged")
            run.said("restarting the recorder")
        summary = json.loads(run.stop())
    recorded = sum(record.topic == "verdict" for record in Recording(folder / "a.mcap"))
    missing = summary["verdicts"] - recorded
    assert (missing > 0, summary["records_dropped"] > 0) == (fault, fault)
    assert summary["records_dropped"] >= missing


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_the_view_in_a_browser(tmp_path):
    (settings := tmp_path / "view.toml").write_text("[view]\nlisten = '127.0.0.1:0'\n")
    with ExitStack() as closer:
        run = Running(closer, "run", "--camera", "sim", "--view", "--config", settings)
        url = run.said(r"live view is at (\S+)")[1]
        browser = closer.enter_context(sync_playwright()).chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        # Few pixels, because they are drawn in software.
        page = browser.new_page(viewport={"width": 800, "height": 500}, device_scale_factor=0.1)
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.on("websocket", lambda socket: asked.append(socket.url))
        page.goto(url, timeout=PATIENCE)
        shown = page.locator(".tripcore")
        expect(shown).to_contain_text("No feet are arriving", timeout=PATIENCE)
        Feed(closer, run.address)
        expect(shown).to_contain_text("CLEAR", timeout=PATIENCE)
        expect(page.locator(".tripcore .expired")).to_be_hidden(timeout=PATIENCE)

        view = child_of(run, "view")
        view.send_signal(signal.SIGSTOP)
        expect(page.locator(".tripcore .expired")).to_be_visible(timeout=PATIENCE)
        assert "UNKNOWN" in page.locator(".tripcore .expired").inner_text()
        # The queue still holds verdicts from before the view first came up.
        first = run.verdict(lambda v: v.restarts and int(v.children_down) & Child.VIEW)
        later = run.verdict(lambda verdict: not verdict.children_down)
        assert child_of(run, "view").pid != view.pid
        assert later.sequence > first.sequence
    hosts = {
        urlsplit(address).hostname for address in asked if not address.startswith(("data", "blob"))
    }
    assert hosts == {"127.0.0.1"}
