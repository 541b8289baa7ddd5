from contextlib import ExitStack

import pytest


@pytest.fixture
def closer():
    """Closes the test's sockets and processes when it ends."""
    with ExitStack() as stack:
        yield stack
