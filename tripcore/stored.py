"""Files that users keep: written atomically, versioned, and never pickled."""

import os
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tripcore.errors import InputError

PathLike = str | os.PathLike[str]
MAX_UNPACKED_BYTES = 2**31
_DAMAGE = (BadZipFile, zlib.error, EOFError, MemoryError, RuntimeError, TokenError, ValueError)


@contextmanager
def atomic_write(path: PathLike) -> Iterator[IO[bytes]]:
    """Give a file that replaces `path` only once it is whole. Only its owner can read it."""
    target = Path(path)
    if not target.parent.is_dir():
        raise InputError(f"cannot write {target}: there is no folder {target.parent}")
    handle, draft = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(target)
    finally:
        Path(draft).unlink(missing_ok=True)


def read_arrays(path: PathLike) -> dict[str, NDArray[Any]]:
    """Every array of an .npz file."""
    try:
        with ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError("it unpacks to more than 2 GiB")
        with np.load(path, allow_pickle=False) as arrays:
            return {name: np.asarray(arrays[name]) for name in arrays.files}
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
