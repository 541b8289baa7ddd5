"""Files that users keep: written atomically, versioned, and never pickled."""

import glob
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.lib.format import read_array
from numpy.typing import ArrayLike, NDArray

from tripcore.errors import InputError

PathLike = str | os.PathLike[str]
MAX_UNPACKED_BYTES = 2**31
_DAMAGE = (BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError, TokenError, ValueError)
_DRAFT_DIGITS = 12


def create(path: Path, *, private: bool = True) -> IO[bytes]:
    """A file that must not exist yet. Only its owner can read a `private` one."""
    mode = 0o600 if private else 0o666
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))


def _real_target(path: PathLike) -> Path:
    """Behind any link, since replacing the link would leave the old contents where they were."""
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {target.parent}")
    return target


def _beside(target: Path, ending: str) -> Path:
    """A hidden name, within the 255 bytes that file systems allow."""
    name = os.fsencode(target.name)[:230].decode(errors="ignore")
    return target.with_name(f".{name}.{ending}")


def _remove_drafts(target: Path) -> None:
    """A writer that is killed leaves its draft, with contents that may since be unwanted."""
    pattern = glob.escape(_beside(target, "").name) + "[0-9a-f]" * _DRAFT_DIGITS
    for draft in target.parent.glob(pattern):
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_write(path: PathLike, *, private: bool = True) -> Iterator[IO[bytes]]:
    """Give a file that replaces `path` only once it is whole."""
    target = _real_target(path)
    _remove_drafts(target)
    draft = _beside(target, os.urandom(_DRAFT_DIGITS // 2).hex())
    try:
        with create(draft, private=private) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if not draft.exists():
            raise InputError(f"cannot write {path}: another program began to write it meanwhile")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def editing(path: PathLike) -> Iterator[None]:
    """Wait for the turn to read, change and write `path`. The turn ends with its process."""
    target = _real_target(path)
    # SQLite's is the one file lock in the standard library that every system has.
    try:
        lock = sqlite3.connect(_beside(target, "lock"), timeout=0.2)
    except sqlite3.Error as error:
        raise InputError(f"cannot change {path}: {target.parent} cannot be written to") from error
    with closing(lock):
        while not lock.in_transaction:  # in short waits, which Ctrl-C can end
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise InputError(f"cannot lock {path}: {error}") from error
        _remove_drafts(target)
        yield


def read_arrays(path: PathLike) -> dict[str, NDArray[Any]]:
    """Every array of an .npz file."""
    with Path(path).open("rb") as file:
        try:
            with ZipFile(file) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise ValueError("it unpacks to more than 2 GiB")
                return {
                    name.removesuffix(".npy"): read_array(archive.open(name), allow_pickle=False)
                    for name in archive.namelist()
                }
        except (*_DAMAGE, OSError) as error:  # a damaged offset or method is an OSError
            raise InputError(f"{path} is not a readable .npz file: {error}") from error


def save_versioned(
    path: PathLike, kind: str, version: int, arrays: Mapping[str, ArrayLike]
) -> None:
    contents: dict[str, Any] = {"kind": f"tripcore {kind}", "version": version, **arrays}
    with atomic_write(path) as file:
        np.savez_compressed(file, **contents)


class _Fields(dict[str, NDArray[Any]]):
    source: PathLike

    def __missing__(self, name: str) -> NDArray[Any]:
        raise InputError(f"{self.source} is damaged: it has no '{name}'")


def load_versioned(path: PathLike, kind: str, newest_version: int) -> dict[str, NDArray[Any]]:
    """The arrays that `save_versioned` wrote. Asking for a missing one raises InputError."""
    fields = _Fields(read_arrays(path))
    fields.source = path
    if str(fields.get("kind")) != f"tripcore {kind}":
        raise InputError(f"{path} is not a tripcore {kind}")
    version = fields["version"].tolist()
    if version not in range(1, newest_version + 1):
        raise InputError(
            f"{path} is a {kind} of version {version}, and this tripcore reads up to version "
            f"{newest_version}: upgrade tripcore"
        )
    return fields
