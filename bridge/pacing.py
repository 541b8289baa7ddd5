"""Waiting for a moment on the host's monotonic clock, which unlike a fixed sleep cannot drift."""

import time


def sleep_until(due: float) -> None:
    time.sleep(max(0.0, due - time.monotonic()))
