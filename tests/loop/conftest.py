from contextlib import ExitStack

import pytest


@pytest.fixture
def closer():
    with ExitStack() as stack:
        yield stack
