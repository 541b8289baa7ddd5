"""Fixtures for both tests/ and bench/."""

import os
import signal
import subprocess
import sys

import pytest

from tests.data_folder import DATA

# A background job ignores SIGINT and passes that on, but tests press Ctrl-C on what they start.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def data():
    """The folder of third-party recordings. Only its absence as a whole skips a test."""
    if not DATA.is_dir():
        pytest.skip(f"no recordings at {DATA}: set TRIPCORE_DATA")
    return DATA.resolve()


@pytest.fixture(scope="session")
def cli():
    """Run `tripcore ARGUMENTS...` to its end, as a user would."""

    def run(*arguments, timeout=120, **options):
        command = [sys.executable, "-m", "tripcore_cli", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, timeout=timeout, **options)

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI sets TRIPCORE_NO_SKIPS when all that the tests need is there."""
    report = yield
    if report.skipped and os.environ.get("TRIPCORE_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped, which CI does not allow: {report.longrepr}"
    return report
