import numpy as np
import pytest

from bridge.floor.recordings import RecordingReader
from bridge.labfiles import read_walk
from tests.walker.floors import LAYOUT
from tripcore import InputError
from tripcore.walker.floor.gains import StripeGains


def assert_same(read, walk, fields=("left_ankle", "right_ankle"), tolerance=2e-6):
    np.testing.assert_allclose(read.t, walk.t, atol=2e-6)
    for field in fields:
        np.testing.assert_allclose(getattr(read, field), getattr(walk, field), atol=tolerance)


def assert_refused(path, cause, **mapping):
    with pytest.raises(InputError, match=cause) as caught:
        read_walk(path, mapping=mapping)
    assert "\n" not in str(caught.value)


def recording_of(path, **options):
    """The steps in a file of forces."""
    (recording,) = RecordingReader(LAYOUT, StripeGains(LAYOUT), **options).read(path)
    return recording
