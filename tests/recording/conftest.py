import pytest

from tests.recording.making import record_walk


@pytest.fixture(scope="session")
def recorded(tmp_path_factory):
    return record_walk(tmp_path_factory.mktemp("recording") / "<b>walk.mcap")
