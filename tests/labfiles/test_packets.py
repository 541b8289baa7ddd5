"""Packets that an MT Manager export holds twice."""

import pytest

from bridge.mtw.exports import read_exports
from tests.labfiles.writers import write_lines
from tripcore import InputError

NAMES = "PacketCounter\tAcc_X\tAcc_Y\tAcc_Z\tGyr_X\tGyr_Y\tGyr_Z"


def left_times(tmp_path, counts):
    def export(name, counts):
        rows = [f"{(65500 + count) % 2**16}\t0\t0\t9.8\t0\t0\t0" for count in counts]
        return write_lines(tmp_path / name, [NAMES, *rows])

    samples = read_exports(export("left.txt", counts), export("right.txt", range(100)), rate=100)
    return [round(100 * sample[0]) for sample in samples if sample[1] == 0]


def test_a_repeat_is_dropped_even_if_it_comes_late(tmp_path):
    assert left_times(tmp_path, [*range(38), 35, *range(38, 70), *range(69, 100)]) == [*range(100)]


def test_two_recordings_in_one_file_are_refused(tmp_path):
    with pytest.raises(InputError, match="backwards"):
        left_times(tmp_path, [*range(40, 100), *range(40, 100)])
