"""Files that users keep: written atomically, versioned, and never pickled."""

import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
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


def create(path: Path, *, private: bool = True) -> IO[bytes]:
    """A file that must not exist yet. Only its owner can read a `private` one."""
    mode = 0o600 if private else 0o666
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))


@contextmanager
def atomic_write(path: PathLike, *, private: bool = True) -> Iterator[IO[bytes]]:
    """Give a file that replaces `path` only once it is whole."""
    target = Path(path)
    if not target.parent.is_dir():
        raise InputError(f"cannot write {target}: there is no folder {target.parent}")
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(6).hex()}")
    try:
        with create(draft, private=private) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def read_arrays(path: PathLike) -> dict[str, NDArray[Any]]:
    """Every array of an .npz file."""
    try:
        with ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("it unpacks to more than 2 GiB")
            return {
                name.removesuffix(".npy"): read_array(archive.open(name), allow_pickle=False)
                for name in archive.namelist()
            }
    except _DAMAGE as error:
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
