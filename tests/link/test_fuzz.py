import pytest

from tests.link.fuzz import STREAMS, fuzz


@pytest.mark.parametrize("name", STREAMS)
def test_damaged_datagrams_never_give_an_unsound_event(name):
    outcomes = fuzz(name, 15_000)
    assert min(outcomes[o] for o in ("DECODED", "INCOMPLETE", "IGNORED", "NOT_FINITE")) > 10
