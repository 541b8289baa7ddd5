"""Everything on, and each process killed and frozen in turn."""

import itertools
import signal
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from bridge.wire.layouts import Child
from tests.loop.running import Feed, Running
from tests.loop.waiting import free_tcp_port, until
from tripcore import Level, Reason

CHILDREN = {"camera": Child.CAMERA, "recorder": Child.RECORDER, "view": Child.VIEW}


def start_everything(closer, folder):
    settings = folder / "settings.toml"
    settings.write_text(f"[view]\nlisten = '127.0.0.1:{free_tcp_port()}'")
    options = ["--config", settings, "--camera", "sim", "--view", "--record", folder / "run.mcap"]
    return Running(closer, "run", *options)


def children_of(run):
    return {child.cmdline()[-2]: child for child in psutil.Process(run.process.pid).children()}


def all_is_well(verdict):
    return verdict.level == Level.CLEAR and verdict.children == 7 and not verdict.children_down


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with ExitStack() as closer:
        running = start_everything(closer, tmp_path_factory.mktemp("faults"))
        Feed(closer, running.address)
        yield running


def test_ankles_alone_are_clear_with_the_simulated_camera_and_say_so(run):
    assert int(run.verdict(all_is_well).reasons) & Reason.SIMULATED


@pytest.mark.parametrize("name", CHILDREN)
def test_a_killed_child_shows_in_the_health_fields_and_comes_back(run, name):
    before = run.verdict(all_is_well)
    children_of(run)[name].kill()
    run.verdict(lambda verdict: int(verdict.children_down) & CHILDREN[name])
    assert run.verdict(all_is_well).restarts > before.restarts


def test_frozen_children_hold_up_no_verdict_and_are_replaced(run):
    before, frozen = run.verdict(all_is_well), children_of(run)
    for child in frozen.values():
        child.suspend()
    down = run.verdict(lambda verdict: verdict.children_down == 7)
    assert down.level == Level.UNKNOWN and int(down.reasons) & Reason.CAMERA_STALE
    after = run.verdict(
        lambda verdict: verdict.restarts >= before.restarts + 3 and all_is_well(verdict)
    )
    assert all(map(is_gone, frozen.values()))
    assert after.sequence - before.sequence > 0.8 * 60 * (after.time - before.time)


def test_killing_the_main_process_leaves_no_child_and_no_shared_memory(run):
    run.verdict(all_is_well)
    children = list(children_of(run).values())
    children[0].suspend()
    for process in (run.process, *children):
        maps = Path(f"/proc/{process.pid}/maps").read_text().splitlines()
        shared = [line for line in maps if line.split()[1] == "rw-s"]
        assert shared and all("/memfd:" in line for line in shared)  # nameless: they go with it
    run.process.send_signal(signal.SIGKILL)
    try:
        until(lambda: all(map(is_gone, children)), seconds=20)
    finally:
        for orphan in itertools.filterfalse(is_gone, children):
            orphan.kill()


def test_sigterm_ends_the_children_too(closer):
    run = Running(closer, "run", "--camera", "sim")
    run.verdict(lambda verdict: verdict.children and not verdict.children_down)
    camera = children_of(run)["camera"]
    run.stop()
    assert is_gone(camera)
