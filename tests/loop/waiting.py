"""Waiting on conditions rather than on the clock, so that a busy machine only slows a test."""

import socket
import time
from contextlib import closing, contextmanager

from bridge.children.supervisor import Child, Supervisor
from bridge.rings import Rings
from bridge.settings import Settings


def until(condition, meanwhile=lambda: None, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        meanwhile()
        time.sleep(0.01)
    return result


def free_tcp_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def supervising(entry, patience=30, **arguments):
    children = [Child("child", entry, arguments, patience)]
    with closing(Supervisor(children, Settings(), Rings.create(), ("127.0.0.1", 0))) as supervisor:
        supervisor.check()
        yield supervisor.children["child"]
