import os
import stat
import subprocess
import sys

import pytest

from tripcore import InputError
from tripcore.stored import atomic_write, load_versioned, save_versioned


@pytest.mark.parametrize(("private", "mode"), [(True, 0o600), (False, 0o644)])
def test_only_a_private_file_is_kept_from_others(tmp_path, private, mode):
    before = os.umask(0o022)
    try:
        with atomic_write(tmp_path / "out", private=private) as file:
            file.write(b"whole")
    finally:
        os.umask(before)
    assert stat.S_IMODE((tmp_path / "out").stat().st_mode) == mode


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "out").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_write(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"


def test_a_link_stays_and_the_file_behind_it_is_replaced(tmp_path):
    (path := tmp_path / "out").write_bytes(b"old")
    (link := tmp_path / "link").symlink_to(path)
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink() and path.read_bytes() == b"new"


def kill_while_writing(path, contents):
    script = (
        "import os, sys; from tripcore.stored import atomic_write\n"
        "with atomic_write(sys.argv[1]) as file:\n"
        "    file.write(sys.stdin.buffer.read()); file.flush(); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, path], input=contents).returncode == -9


def test_the_next_write_removes_the_draft_that_a_kill_left(tmp_path):
    path, others = tmp_path / "out[1]", {tmp_path / ".out[1].notes", tmp_path / "out[1].2"}
    for other in others:
        other.touch()
    kill_while_writing(path, b"half")
    assert len(list(tmp_path.iterdir())) == 3
    with atomic_write(path) as file:
        file.write(b"whole")
    assert set(tmp_path.iterdir()) == {path, *others}


def test_of_two_writers_at_once_the_loser_is_told(tmp_path):
    with (
        pytest.raises(InputError, match="another program"),
        atomic_write(tmp_path / "out"),
        atomic_write(tmp_path / "out") as later,
    ):
        later.write(b"later")
    assert (tmp_path / "out").read_bytes() == b"later"


def test_a_flipped_bit_is_harmless_or_an_error_that_names_the_file(tmp_path):
    save_versioned(path := tmp_path / "stored.npz", "thing", 1, {"values": [1, 2, 3]})
    whole = path.read_bytes()
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])
        try:
            assert load_versioned(path, "thing", 1)["values"].tolist() == [1, 2, 3]
        except InputError as error:
            assert "stored.npz" in str(error)
