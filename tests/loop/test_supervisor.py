import time

import pytest

from tests.loop.waiting import supervising, until
from tripcore import InputError


def watch(watched, condition):
    return until(condition, lambda: watched.check(time.monotonic()))


def test_a_child_reports_and_is_stopped_in_order(tmp_path):
    with supervising("tests.loop.children:idle", farewell=tmp_path / "note") as watched:
        assert not watched.healthy(time.monotonic())
        watch(watched, lambda: watched.healthy(time.monotonic()))
        assert watched.context.status.dropped == 7
        assert not watched.healthy(time.monotonic() + 2)
    assert (tmp_path / "note").read_text() == "stopped in order"


def test_bad_input_at_the_start_ends_the_command():
    with (
        supervising("tests.loop.children:refuse") as watched,
        pytest.raises(InputError, match="no such device"),
    ):
        watch(watched, lambda: watched.context.restarts)


def test_a_later_failure_is_told_once_and_retried(caplog):
    with supervising("tests.loop.children:refuse", after_beat=True) as watched:
        watch(watched, lambda: watched.context.restarts == 2)
    assert caplog.messages == ["restarting the child: no such device"]


def test_a_child_that_returns_is_left_alone():
    with supervising("tests.loop.children:finish") as watched:
        watch(watched, lambda: watched.done)
        watched.check(time.monotonic() + 60)
        assert watched.process is None and watched.context.restarts == 0


def test_a_child_that_someone_else_terminates_comes_back():
    with supervising("tests.loop.children:idle") as watched:
        watch(watched, lambda: watched.healthy(time.monotonic()))
        watched.process.terminate()
        watch(watched, lambda: watched.context.restarts or watched.done)
        assert not watched.done
